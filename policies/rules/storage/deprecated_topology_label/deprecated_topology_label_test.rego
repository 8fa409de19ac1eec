package lib.crdpolicy.rules.storage.deprecated_topology_label_test

import data.lib.crdpolicy.rules.storage.deprecated_topology_label
import data.lib.crdpolicy.visit

_input := {"target": {"tables": {"deprecated_node_labels": {"old": {"since": "1.17", "replacement": "new"}}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := deprecated_topology_label.findings with visit.nodes as {"core.TopologySelectorLabelRequirement": {[[], node]}}
		with input as object.union(_input, changes)
}

test_deprecated if _paths({"key": "old"}, {}) == {["key"]}

test_current if _paths({"key": "new"}, {}) == set()
