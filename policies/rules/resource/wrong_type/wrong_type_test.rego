package lib.crdpolicy.rules.resource.wrong_type_test

import data.lib.crdpolicy.rules.resource.wrong_type

_findings(facts) := found if {
	found := wrong_type.findings with input as {"facts": {"schema_faults": facts}}
}

test_a_number_for_a_string if {
	_findings([{"path": ["tags", 1], "keyword": "type", "expected": ["string"], "found": "integer"}]) == {{
		"path": ["tags", 1],
		"message": "tags[1] must be a string, not an integer",
		"fix": "put the value in quotes",
	}}
}

test_other_keywords if _findings([{"path": ["spec"], "keyword": "not"}]) == set()
