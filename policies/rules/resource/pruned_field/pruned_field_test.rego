package lib.crdpolicy.rules.resource.pruned_field_test

import data.lib.crdpolicy.rules.resource.pruned_field

_findings(facts) := found if {
	found := pruned_field.findings with input as {"facts": {"pruned": facts}}
}

test_a_near_miss if {
	_findings([{"path": ["spec", "sizes"], "declared": ["colour", "size"]}]) == {{
		"path": ["spec", "sizes"], "fix": "rename it to size",
		"message": "the CRD does not declare sizes; the server drops it, and kubectl's validation refuses it",
	}}
}

test_wrongly_indented if {
	some finding in _findings([{"path": ["size"], "declared": ["spec"], "home": ["spec"]}])
	finding.fix == "move it under spec"
}

test_applied_server_side if {
	facts := {"pruned": [{"path": ["size"], "declared": [], "unmergeable": true}]}
	found := pruned_field.findings with input as {"facts": facts, "method": "server"}
	[finding.effect | some finding in found] == ["rejected"]
}
