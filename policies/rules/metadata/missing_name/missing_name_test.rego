package lib.crdpolicy.rules.metadata.missing_name_test

import data.lib.crdpolicy.rules.metadata.missing_name
import data.lib.crdpolicy.visit

_input := {
	"object": {"apiVersion": "v1", "kind": "Service"},
	"target": {
		"apis": {"v1": {
			"Service": {"state": "served", "type": "core.v1.Service", "namespaced": true},
			"Node": {"state": "served", "namespaced": false},
		}},
		"tables": {"nameless_groups": []},
	},
}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := missing_name.findings with visit.nodes as {"core.Service": {[[], node]}}
		with input as object.union(_input, changes)
}

test_no_metadata if _paths({}, {}) == {["metadata", "name"]}

test_empty_name if _paths({}, {"object": {"metadata": {"name": ""}}}) == {["metadata", "name"]}

test_name if _paths({}, {"object": {"metadata": {"name": "a"}}}) == set()

test_generate_name if _paths({}, {"object": {"metadata": {"generateName": "a"}}}) == set()

test_unknown_kind if _paths({}, {"object": {"kind": "Config"}}) == set()

test_kind_of_a_crd if _paths({}, {"object": {"kind": "Pool"}, "facts": {"defined": true}}) == {["metadata", "name"]}
