package lib.crdpolicy.rules.api.off_by_default_test

import data.lib.crdpolicy.rules.api.off_by_default

_input(record) := {
	"object": {"apiVersion": "a/v1alpha1", "kind": "K"},
	"target": {"title": "Kubernetes 1.1", "apis": {"a/v1alpha1": {"K": record}}},
}

test_names_the_flags if {
	off_by_default.findings == {{
		"path": ["apiVersion"], "message": "a/v1alpha1 K is turned off in Kubernetes 1.1",
		"fix": "if the cluster turns it on, pass --runtime-config a/v1alpha1=true --feature-gates G=true",
	}}
		with input as _input({"state": "off", "gate": "G"})
}

test_a_served_api if off_by_default.findings == set() with input as _input({"state": "served"})
