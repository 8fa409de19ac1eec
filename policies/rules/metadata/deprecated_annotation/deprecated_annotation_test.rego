package lib.crdpolicy.rules.metadata.deprecated_annotation_test

import data.lib.crdpolicy.rules.metadata.deprecated_annotation
import data.lib.crdpolicy.visit

_input := {
	"object": {"apiVersion": "v1", "kind": "Service"},
	"target": {
		"apis": {"v1": {
			"Service": {"state": "served", "type": "core.v1.Service", "namespaced": true},
			"Node": {"state": "served", "namespaced": false},
		}},
		"tables": {"deprecated_annotations": [{"kind": "Service", "key": "old", "since": "1.18", "advice": "use new"}]},
	},
}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := deprecated_annotation.findings with visit.nodes as {"meta.ObjectMeta": {[["metadata"], node]}}
		with input as object.union(_input, changes)
}

test_listed if _paths({"annotations": {"old": "a"}}, {}) == {["metadata", "annotations", "old"]}

test_another_key if _paths({"annotations": {"new": "a"}}, {}) == set()

test_another_kind if _paths({"annotations": {"old": "a"}}, {"object": {"kind": "Node"}}) == set()
