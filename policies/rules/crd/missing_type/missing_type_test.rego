package lib.crdpolicy.rules.crd.missing_type_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.missing_type

_found(given) := crd.places(found) if {
	found := missing_type.findings with input as given with crds.spec as given.object.spec
}

test_property if _found(crd.with_field({"description": "a"})) == {"properties.a.type"}

test_null_property if _found(crd.with_field(null)) == {"properties.a.type"}

test_root if _found(crd.with_root({})) == {"type"}

test_array if _found(crd.with_field({"type": "array"})) == {"properties.a.items"}

test_int_or_string if _found(crd.with_field({"x-kubernetes-int-or-string": true})) == set()

test_junctor if _found(crd.with_field({"type": "string", "not": {"pattern": "a"}})) == set()

test_v1beta1 if _found(crd.legacy(crd.with_field({}))) == set()

test_v1beta1_with_an_extension if {
	given := crd.legacy(crd.with_root({"properties": {"a": {"x-kubernetes-int-or-string": true}}}))
	_found(given) == {"type"}
}
