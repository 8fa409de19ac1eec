package lib.crdpolicy.rules.helm.removed_api_in_release_test

import data.lib.crdpolicy.rules.helm.removed_api_in_release

_found(asked) := [finding.message | some finding in found] if {
	found := removed_api_in_release.findings with input as asked
}

_deleting(tool) := {
	"operation": "delete",
	"object": {"apiVersion": "v0", "kind": "Box"},
	"facts": {"delivery": {"tool": tool}},
	"target": {"title": "Kubernetes 1.34", "apis": {"v0": {"Box": {"state": "removed"}}}},
}

test_under_helm if count(_found(_deleting("helm"))) == 1

test_under_flux if _found(_deleting("flux")) == []
