package lib.crdpolicy.rules.resource.required_test

import data.lib.crdpolicy.rules.resource.required

_findings(facts) := found if {
	found := required.findings with input as {"facts": {"schema_faults": facts}, "object": {"spec": {"gone": null}}}
}

test_absent if {
	_findings([{"path": ["spec", "size"], "keyword": "required"}]) == {{
		"path": ["spec", "size"],
		"message": "size is required",
		"fix": "add it",
	}}
}

test_null if {
	some finding in _findings([{"path": ["spec", "gone"], "keyword": "required"}])
	finding.message == "gone is required, and a null counts as absent"
}

test_other_keywords if _findings([{"path": ["spec"], "keyword": "not"}]) == set()
