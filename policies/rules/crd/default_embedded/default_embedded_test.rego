package lib.crdpolicy.rules.crd.default_embedded_test

import data.lib.crdpolicy.rules.crd.default_embedded

_findings(facts) := found if {
	found := default_embedded.findings with input as {"facts": {"default_embedded": facts}}
}

test_no_kind if {
	_findings([{"path": ["default", "kind"], "missing": true}]) == {{
		"path": ["default", "kind"],
		"message": "in the default, an embedded resource needs kind",
		"fix": "add it",
	}}
}
