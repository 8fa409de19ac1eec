package lib.crdpolicy.rules.crd.keyword_type_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.keyword_type

_found(given) := crd.places(found) if {
	found := keyword_type.findings with input as given with crds.spec as given.object.spec
}

test_list_of_types if _found(crd.with_field({"type": ["string", "null"]})) == {"properties.a.type"}

test_required_true if _found(crd.with_field({"required": true})) == {"properties.a.required"}

test_required_number if _found(crd.with_field({"required": [1]})) == {"properties.a.required[0]"}

test_no_mapping if _found(crd.with_field("string")) == {"properties.a"}

test_rule_is_a_boolean if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": true}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].rule"}
}

test_fitting if {
	given := crd.with_field({"maxLength": 1, "title": null, "items": 3, "additionalProperties": false, "default": []})
	_found(given) == set()
}
