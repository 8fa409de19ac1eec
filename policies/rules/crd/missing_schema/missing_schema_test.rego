package lib.crdpolicy.rules.crd.missing_schema_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.missing_schema

_found(given) := crd.places(found) if {
	found := missing_schema.findings with input as given with crds.spec as given.object.spec
}

test_v1 if _found(crd.with_spec({"versions": [{"served": false}]})) == {""}

test_present if _found(crd.with_root({})) == set()

test_v1beta1 if _found(crd.legacy(crd.with_spec({"version": "v1"}))) == set()

test_v1beta1_that_prunes if {
	given := crd.legacy(crd.with_spec({"version": "v1", "preserveUnknownFields": false}))
	_found(given) == {"spec.preserveUnknownFields"}
}
