package lib.crdpolicy.rules.pod.divisor_test

import data.lib.crdpolicy.rules.pod.divisor
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := divisor.findings with visit.nodes as {"core.ResourceFieldSelector": {[[], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_tenth_of_a_core if {
	_findings({"resource": "limits.cpu", "divisor": "100m"}) == {{
		"path": ["divisor"],
		"message": "limits.cpu cannot be divided by 100m",
		"fix": "use 1 or 1m",
	}}
}

test_binary_unit_in_decimal if _paths({"resource": "limits.memory", "divisor": 1024}) == {["divisor"]}

test_longer_spelling if _findings({"resource": "limits.memory", "divisor": "1024Ki"}) == set()

test_zero_is_unset if _findings({"resource": "limits.cpu", "divisor": "0"}) == set()
