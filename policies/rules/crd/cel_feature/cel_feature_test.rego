package lib.crdpolicy.rules.crd.cel_feature_test

import data.lib.crdpolicy.rules.crd.cel_feature

_findings(uses, behaviours) := found if {
	found := cel_feature.findings with input as {
		"facts": {"cel_features": [{"path": ["rule"], "uses": uses}]},
		"target": {
			"title": "Kubernetes 1.30", "behaviours": behaviours,
			"spans": {"addresses": {"since": "1.31"}, "loops": {"since": "1.33"}},
			"tables": {"cel_features": {
				"addresses": {"uses": ["isCIDR", "cidr"], "instead": "use a format"},
				"loops": {"uses": ["all/3"], "instead": "use one variable"},
				"future": {"uses": ["includes"], "instead": "use in"},
			}},
		},
	}
}

test_one_finding_for_a_library if {
	_findings(["cidr", "isCIDR", "size"], {}) == {{
		"path": ["rule"],
		"message": "isCIDR needs 1.31; Kubernetes 1.30 refuses the CRD",
		"fix": "use a format", "since": "1.31", "subject": "isCIDR",
	}}
}

test_only_what_is_missing if {
	found := _findings(["all/3", "cidr", "includes"], {"addresses": true})
	{finding.message | some finding in found} == {
		"all with two variables needs 1.33; Kubernetes 1.30 refuses the CRD",
		"includes cannot be used in a new CRD on any release yet",
	}
}

test_what_every_release_has if _findings(["all/2", "size"], {}) == set()
