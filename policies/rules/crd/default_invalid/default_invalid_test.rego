package lib.crdpolicy.rules.crd.default_invalid_test

import data.lib.crdpolicy.rules.crd.default_invalid

_findings(facts) := found if {
	found := default_invalid.findings with input as {"facts": {"default_faults": facts}}
}

test_a_boolean_for_a_string if {
	_findings([{"path": ["mode", "default"], "keyword": "type", "expected": ["string"], "found": "boolean"}]) == {{
		"path": ["mode", "default"], "fix": "put the value in quotes",
		"message": "the default breaks its schema: default must be a string, not a boolean",
	}}
}
