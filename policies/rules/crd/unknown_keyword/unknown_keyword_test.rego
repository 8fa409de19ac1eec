package lib.crdpolicy.rules.crd.unknown_keyword_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.unknown_keyword

_found(given) := crd.places(found) if {
	found := unknown_keyword.findings with input as given with crds.spec as given.object.spec
}

test_const if _found(crd.with_field({"const": 1})) == {"properties.a.const"}

test_in_a_rule if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "msg": "b"}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].msg"}
}

test_content_of_a_default if _found(crd.with_field({"default": {"const": 1}, "properties": {"const": {}}})) == set()

test_case_below_items if {
	given := crd.on(crd.with_field({"items": {"Type": "string"}}), {"behaviours": {"schema_items_ignore_case": true}})
	_found(given) == set()
}
