package lib.crdpolicy.rules.crd.invalid_type_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.invalid_type

_found(given) := crd.places(found) if {
	found := invalid_type.findings with input as given with crds.spec as given.object.spec
}

test_misspelt if _found(crd.with_field({"type": "int"})) == {"properties.a.type"}

test_misspelt_in_v1beta1 if _found(crd.legacy(crd.with_field({"type": "int"}))) == set()

test_null if _found(crd.legacy(crd.with_field({"type": "null"}))) == {"properties.a.type"}

test_root_is_no_object if _found(crd.with_root({"type": "string"})) == {"type"}

test_nullable_root if _found(crd.with_root({"nullable": true})) == {"nullable"}

test_nullable_field if _found(crd.with_field({"type": "string", "nullable": true})) == set()
