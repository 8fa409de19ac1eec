package lib.crdpolicy.rules.resource.invalid_format_test

import data.lib.crdpolicy.rules.resource.invalid_format

_findings(facts) := found if {
	found := invalid_format.findings with input as {
		"facts": {"schema_faults": facts},
		"target": {"tables": {"resource_formats": {"datetime": {"looks": "a time"}}}},
	}
}

test_a_string if {
	some finding in _findings([{"path": ["at"], "keyword": "format", "expected": "date-time"}])
	finding.message == "at must be a time (format date-time)"
}

test_a_number if {
	some finding in _findings([{"path": ["size"], "keyword": "range", "expected": "int32", "found": 3000000000}])
	finding.message == "size is 3000000000, which does not fit the format int32"
}

test_other_keywords if _findings([{"path": ["spec"], "keyword": "not"}]) == set()
