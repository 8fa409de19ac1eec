package lib.crdpolicy.rules.pod.toleration_test

import data.lib.crdpolicy.rules.pod.toleration
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := toleration.findings with visit.nodes as {"core.Toleration": {[[], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_no_key if {
	_findings({"effect": "NoSchedule"}) == {{
		"path": ["operator"],
		"message": "a toleration without a key needs the operator Exists",
		"fix": "set a key, or operator: Exists",
	}}
}

test_exists_with_a_value if _paths({"operator": "Exists", "value": "a"}) == {["value"]}

test_seconds_without_an_effect if _paths({"key": "a", "tolerationSeconds": 0}) == {["tolerationSeconds"]}

test_everything if {
	value := {"operator": "Exists", "value": "", "effect": "NoExecute", "tolerationSeconds": 5}
	_findings(value) == set()
}
