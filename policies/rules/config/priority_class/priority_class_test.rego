package lib.crdpolicy.rules.config.priority_class_test

import data.lib.crdpolicy.rules.config.priority_class
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := priority_class.findings with visit.nodes as {"scheduling.PriorityClass": {[[], node]}}
}

test_highest if _paths({"metadata": {"name": "a"}, "value": 1000000000}) == set()

test_too_high if _paths({"metadata": {"name": "a"}, "value": 1000000001}) == {["value"]}

test_reserved_name if _paths({"metadata": {"name": "system-a"}, "value": 1}) == {["metadata", "name"]}

test_built_in if _paths({"metadata": {"name": "system-node-critical"}, "value": 2000001000}) == set()
