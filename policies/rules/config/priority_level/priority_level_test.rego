package lib.crdpolicy.rules.config.priority_level_test

import data.lib.crdpolicy.rules.config.priority_level
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := priority_level.findings with visit.nodes as {family: {[[], node]}}
}

_level(name, type) := _paths("flowcontrol.PriorityLevelConfiguration", {"metadata": {"name": name}, "spec": {"type": type}})

test_other_exempt if _level("batch", "Exempt") == {["spec", "type"]}

test_exempt if _level("exempt", "Exempt") == set()

test_limited if _level("batch", "Limited") == set()

test_wrong_settings if _paths("flowcontrol.PriorityLevelConfigurationSpec", {"type": "Limited", "exempt": {}}) == {["limited"], ["exempt"]}

test_queue if _paths("flowcontrol.LimitResponse", {"type": "Queue", "queuing": {}}) == set()

test_default_hand if _paths("flowcontrol.QueuingConfiguration", {"queues": 4}) == {["handSize"]}
