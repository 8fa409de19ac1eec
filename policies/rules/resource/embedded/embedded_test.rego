package lib.crdpolicy.rules.resource.embedded_test

import data.lib.crdpolicy.rules.resource.embedded

_findings(facts) := found if {
	found := embedded.findings with input as {"facts": {"embedded_faults": facts}}
}

test_no_kind if {
	_findings([{"path": ["child", "kind"], "missing": true}]) == {{
		"path": ["child", "kind"],
		"message": "an embedded resource needs kind",
		"fix": "add it",
	}}
}

test_bad_metadata if {
	some finding in _findings([{"path": ["child", "metadata", "name"], "detail": "may not contain '/'"}])
	finding.message == "name is not valid in an embedded resource: may not contain '/'"
}
