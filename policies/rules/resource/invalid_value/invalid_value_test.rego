package lib.crdpolicy.rules.resource.invalid_value_test

import data.lib.crdpolicy.rules.resource.invalid_value

_findings(facts) := found if {
	found := invalid_value.findings with input as {"facts": {"schema_faults": facts}}
}

test_a_bound if {
	_findings([{"path": ["size"], "keyword": "minimum", "expected": 1, "found": 0}]) == {{
		"path": ["size"],
		"message": "size must be at least 1, not 0",
		"fix": "change the value, or the CRD's schema",
	}}
}

test_keywords_with_a_rule_of_their_own if _findings([{"path": ["size"], "keyword": "required"}]) == set()
