package lib.crdpolicy.rules.resource.not_judged_test

import data.lib.crdpolicy.rules.resource.not_judged

_findings(facts) := found if {
	found := not_judged.findings with input as {"facts": {"resource_failure": facts}}
}

test_the_cause_is_shown if {
	some finding in _findings("index out of range")
	finding.message == "checking the resource against its CRD failed: index out of range"
}
