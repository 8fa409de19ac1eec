package lib.crdpolicy.rules.field.discarded_test

import data.lib.crdpolicy.rules.field.discarded
import data.lib.crdpolicy.visit

_input := {"target": {
	"title": "Kubernetes 1.20",
	"tables": {"discarded_fields": [{"family": "meta.ObjectMeta", "field": "clusterName"}]},
}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := discarded.findings with visit.nodes as {"meta.ObjectMeta": {[[], node]}}
		with input as object.union(_input, changes)
}

test_set if _paths({"clusterName": "a"}, {}) == {["clusterName"]}

test_empty if _paths({"clusterName": ""}, {}) == set()
