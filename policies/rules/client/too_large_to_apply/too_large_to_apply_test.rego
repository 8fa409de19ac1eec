package lib.crdpolicy.rules.client.too_large_to_apply_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.client.too_large_to_apply

_found(given) := crd.places(found) if {
	found := too_large_to_apply.findings with input as given with crds.spec as given.object.spec
}

test_large if {
	given := crd.on(
		crd.with_field({"description": sprintf("%0262144d", [0])}),
		{"apis": {"apiextensions.k8s.io/v1": {"CustomResourceDefinition": {"state": "served"}}}},
	)
	_found(given) == {""}
}

test_fits if {
	given := crd.on(
		crd.with_field({"description": sprintf("%0261000d", [0])}),
		{"apis": {"apiextensions.k8s.io/v1": {"CustomResourceDefinition": {"state": "served"}}}},
	)
	_found(given) == set()
}
