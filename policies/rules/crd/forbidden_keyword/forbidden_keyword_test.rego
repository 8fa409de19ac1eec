package lib.crdpolicy.rules.crd.forbidden_keyword_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.forbidden_keyword

_found(given) := crd.places(found) if {
	found := forbidden_keyword.findings with input as given with crds.spec as given.object.spec
}

test_unique_items if _found(crd.with_field({"uniqueItems": true})) == {"properties.a.uniqueItems"}

test_zero_values if _found(crd.with_field({"uniqueItems": false, "id": "", "definitions": {}, "items": []})) == set()

test_reference if _found(crd.with_field({"items": {"$ref": "#/b"}})) == {"properties.a.items.$ref"}

test_tuple if _found(crd.with_field({"items": [{}]})) == {"properties.a.items"}

test_a_property_may_have_the_name if _found(crd.with_root({"properties": {"id": {}, "$ref": {}}})) == set()

test_dialect if _found(crd.with_field({"$schema": "a"})) == {"properties.a.$schema"}

test_dialect_in_v1beta1 if _found(crd.legacy(crd.with_field({"$schema": "a"}))) == set()
