package lib.crdpolicy.rules.resource.version_not_served_test

import data.lib.crdpolicy.rules.resource.version_not_served

_findings(facts) := found if {
	found := version_not_served.findings with input as {"facts": {"version_unserved": facts}, "target": {"title": "Kubernetes 1.30"}}
}

test_an_undeclared_version if {
	_findings({"name": "v3", "declared": false, "others": ["v1", "v2"]}) == {{
		"path": ["apiVersion"],
		"message": `the CRD has no version "v3" on Kubernetes 1.30`,
		"fix": "use v1 or v2",
	}}
}

test_a_version_that_is_switched_off if {
	_findings({"name": "v1", "declared": true, "others": []}) == {{
		"path": ["apiVersion"],
		"message": "the CRD has served: false for version v1",
		"fix": "serve a version in the CRD",
	}}
}
