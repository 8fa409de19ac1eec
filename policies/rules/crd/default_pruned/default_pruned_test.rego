package lib.crdpolicy.rules.crd.default_pruned_test

import data.lib.crdpolicy.rules.crd.default_pruned

_findings(facts) := found if {
	found := default_pruned.findings with input as {"facts": {"default_pruned": facts}}
}

test_an_undeclared_field if {
	_findings([{"path": ["default", "colour"], "declared": ["size"]}]) == {{
		"path": ["default", "colour"], "message": "the default holds colour, which its schema does not declare",
		"fix": "remove it, or declare it in the CRD's schema",
	}}
}

test_a_key_of_metadata_is_only_dropped if {
	found := _findings([{"path": ["default", "metadata", "colour"], "declared": [], "metadata": true}])
	[finding.effect | some finding in found] == ["dropped"]
}
