package lib.crdpolicy.rules.metadata.invalid_name_test

import data.lib.crdpolicy.rules.metadata.invalid_name
import data.lib.crdpolicy.visit

_input := {
	"object": {"apiVersion": "v1", "kind": "Service"},
	"target": {
		"apis": {"v1": {
			"Service": {"state": "served", "type": "core.v1.Service", "namespaced": true},
			"Node": {"state": "served", "namespaced": false},
		}},
		"types": {"core.v1.Service": {"family": "core.Service"}},
		"formats": {
			"dns-subdomain": {"patterns": ["^[a-z0-9.-]*[a-z0-9]$"], "must": "be a domain"},
			"dns-1035-label": {"patterns": ["^[a-z]([a-z-]*[a-z])?$"], "maxLength": 5, "must": "be a label"},
			"dns-label": {"patterns": ["^[a-z0-9]+$"], "must": "be a label"},
			"path-segment": {"patterns": ["^[^/]*$"], "must": "have no slash"},
		},
		"tables": {"name_formats": [{"family": "core.Service", "format": "dns-1035-label"}]},
	},
}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := invalid_name.findings with visit.nodes as {"meta.ObjectMeta": {[["metadata"], node]}}
		with input as object.union(_input, changes)
}

test_label if _paths({"name": "web"}, {}) == set()

test_dots_in_a_service if _paths({"name": "a.b"}, {}) == {["metadata", "name"]}

test_too_long if _paths({"name": "abcdef"}, {}) == {["metadata", "name"]}

test_dots_in_another_kind if _paths({"name": "a.b"}, {"object": {"kind": "Pool"}}) == set()

test_prefix_may_end_in_a_hyphen if _paths({"generateName": "web-"}, {}) == set()

test_invalid_prefix if _paths({"generateName": "Web-"}, {}) == {["metadata", "generateName"]}

test_relaxed_service if _paths({"name": "1a"}, {"target": {"behaviours": {"relaxed_service_names": true}}}) == set()

test_openshift_kind if _paths({"name": "a:b"}, {"object": {"apiVersion": "user.openshift.io/v1"}}) == set()
