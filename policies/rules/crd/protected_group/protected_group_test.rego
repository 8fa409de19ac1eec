package lib.crdpolicy.rules.crd.protected_group_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.protected_group

_found(given) := crd.places(found) if {
	found := protected_group.findings with input as given with crds.spec as given.object.spec
}

test_no_approval if _found(crd.with_spec({"group": "a.k8s.io"})) == {"metadata.annotations[\"api-approved.kubernetes.io\"]"}

test_free_group if _found(crd.with_spec({"group": "a.x-k8s.io"})) == set()

test_v1beta1 if _found(crd.legacy(crd.with_spec({"group": "k8s.io"}))) == set()

test_approved if {
	given := object.union(
		crd.with_spec({"group": "k8s.io"}),
		{"object": {"metadata": {"annotations": {"api-approved.kubernetes.io": "https://example.com/pull/1"}}}},
	)
	_found(given) == set()
}
