package lib.crdpolicy.rules.metadata.finalizer_test

import data.lib.crdpolicy.rules.metadata.finalizer
import data.lib.crdpolicy.visit

_input := {
	"object": {"apiVersion": "v1", "kind": "Service"},
	"target": {
		"apis": {"v1": {
			"Service": {"state": "served", "type": "core.v1.Service", "namespaced": true},
			"Node": {"state": "served", "namespaced": false},
		}},
		"tables": {"strict_finalizers": [{"group": ""}]},
	},
}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := finalizer.findings with visit.nodes as {"meta.ObjectMeta": {[["metadata"], node]}}
		with input as object.union(_input, changes)
}

test_bare if _paths({"finalizers": ["a.io/b", "drain"]}, {}) == {["metadata", "finalizers", 1]}

test_standard if _paths({"finalizers": ["orphan"]}, {}) == set()

test_custom_resource if _paths({"finalizers": ["drain"]}, {"object": {"apiVersion": "a.io/v1"}}) == set()

test_contradiction if _paths({"finalizers": ["orphan", "foregroundDeletion"]}, {}) == {["metadata", "finalizers"]}
