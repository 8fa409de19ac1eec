package lib.crdpolicy.rules.resource.version_deprecated_test

import data.lib.crdpolicy.rules.resource.version_deprecated

_findings(facts) := found if {
	found := version_deprecated.findings with input as {"facts": {"version_deprecated": facts}}
}

test_the_warning_of_the_crd_is_shown if {
	_findings({"name": "v1", "warning": "gone in May", "others": ["v2"]}) == {{
		"path": ["apiVersion"],
		"message": "the CRD deprecates version v1: gone in May",
		"fix": "use v2",
	}}
}

test_no_other_version if {
	some finding in _findings({"name": "v1", "others": []})
	finding.fix == "the CRD serves no other version yet; move when it does"
}
