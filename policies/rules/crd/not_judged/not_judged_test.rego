package lib.crdpolicy.rules.crd.not_judged_test

import data.lib.crdpolicy.rules.crd.not_judged

_findings(facts) := found if {
	found := not_judged.findings with input as {"facts": {"crd_failure": facts}}
}

test_the_cause_is_shown if {
	some finding in _findings("index out of range")
	finding.message == "checking the CRD's rules and defaults failed: index out of range"
}

test_only_an_intricate_expression if {
	errors := [{"path": ["a"], "cause": "intricate"}, {"path": ["b"], "cause": "syntax"}]
	found := not_judged.findings with input as {"facts": {"cel_errors": errors}}
	[finding.path | some finding in found] == [["a"]]
}
