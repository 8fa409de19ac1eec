package lib.crdpolicy.rules.crd.default_cel_test

import data.lib.crdpolicy.rules.crd.default_cel

_findings(facts) := found if {
	found := default_cel.findings with input as {"facts": {"default_rule_failures": facts}}
}

test_a_false_rule if {
	_findings([{"path": ["default"], "cause": "false", "rule": "self > 2"}]) == {{
		"path": ["default"],
		"message": "the default fails the validation rule self > 2",
		"fix": "change the default, or the rule",
	}}
}

test_a_rule_that_reads_an_absent_field if {
	some finding in _findings([{"path": ["default"], "cause": "error", "rule": "self.a", "detail": "no such key: a"}])
	startswith(finding.fix, "spell out")
}
