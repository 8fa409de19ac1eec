package lib.crdpolicy.rules.metadata.invalid_namespace_test

import data.lib.crdpolicy.rules.metadata.invalid_namespace
import data.lib.crdpolicy.visit

_input := {
	"object": {"apiVersion": "v1", "kind": "Service"},
	"target": {
		"apis": {"v1": {
			"Service": {"state": "served", "type": "core.v1.Service", "namespaced": true},
			"Node": {"state": "served", "namespaced": false},
		}},
		"formats": {"dns-label": {"patterns": ["^[a-z0-9]+$"], "must": "be a label"}},
	},
}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := invalid_namespace.findings with visit.nodes as {"meta.ObjectMeta": {[["metadata"], node]}}
		with input as object.union(_input, changes)
}

test_valid if _paths({"namespace": "shop"}, {}) == set()

test_empty if _paths({"namespace": ""}, {}) == set()

test_placeholder if _paths({"namespace": "$NS"}, {}) == {["metadata", "namespace"]}

test_cluster_scoped if _paths({"namespace": "$NS"}, {"object": {"kind": "Node"}}) == set()
