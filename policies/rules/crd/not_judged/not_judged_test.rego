package lib.crdpolicy.rules.crd.not_judged_test

import data.lib.crdpolicy.rules.crd.not_judged

_findings(facts) := found if {
	found := not_judged.findings with input as {"facts": {"crd_failure": facts}}
}

test_the_cause_is_shown if {
	some finding in _findings("index out of range")
	finding.message == "checking the CRD's rules and defaults failed: index out of range"
}
