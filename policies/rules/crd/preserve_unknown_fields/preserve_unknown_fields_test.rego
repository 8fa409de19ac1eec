package lib.crdpolicy.rules.crd.preserve_unknown_fields_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.preserve_unknown_fields

_found(given) := crd.places(found) if {
	found := preserve_unknown_fields.findings with input as given with crds.spec as given.object.spec
}

test_v1 if _found(crd.with_spec({"preserveUnknownFields": true})) == {"spec.preserveUnknownFields"}

test_v1beta1 if _found(crd.legacy(crd.with_spec({"preserveUnknownFields": true}))) == set()

test_spelt_out_as_false if {
	given := crd.with_field({"x-kubernetes-preserve-unknown-fields": false})
	_found(given) == {"properties.a.x-kubernetes-preserve-unknown-fields"}
}
