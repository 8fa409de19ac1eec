package lib.crdpolicy.rules.resource.cel_rule_test

import data.lib.crdpolicy.rules.resource.cel_rule

_findings(facts) := found if {
	found := cel_rule.findings with input as {"facts": {"rule_failures": facts}}
}

test_a_rule_with_a_message if {
	_findings([{"path": ["spec"], "cause": "false", "rule": "self.a &&\n  self.b", "message": "needs both"}]) == {{
		"path": ["spec"],
		"message": "spec fails a validation rule: needs both",
		"fix": "make this true: self.a && self.b",
	}}
}

test_every_cause_has_words if {
	failures := [{"path": [], "cause": cause, "rule": "self.a", "detail": "no such key: a", "limit": 10} |
		some cause in ["false", "error", "cost", "budget", "time"]
	]
	{finding.message | some finding in _findings(failures)} == {
		"the object fails the validation rule self.a",
		"the object makes the validation rule self.a end in an error: no such key: a",
		"the object makes the validation rule self.a cost more than the 10 allowed",
		"the object uses up the 10 that all rules together may cost, in self.a",
		"the object keeps the validation rule self.a running until the request times out",
	}
}

test_a_transition_shows_both_values if {
	failure := {"path": ["size"], "cause": "false", "rule": "self == oldSelf", "transition": true, "values": [1, 2]}
	some finding in cel_rule.findings with input as {"facts": {"rule_failures": [failure]}}
	finding.message == "size changes from 1 to 2, and fails the validation rule self == oldSelf"
}
