package lib.crdpolicy.rules.crd.selectable_field_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.selectable_field

_found(given) := crd.places(found) if {
	found := selectable_field.findings with input as given with crds.spec as given.object.spec
}

test_declared if {
	given := crd.with_spec({"versions": [{
		"schema": {"openAPIV3Schema": {"properties": {"a": {"type": "string"}, "b": {"type": "number"}}}},
		"selectableFields": [{"jsonPath": ".a"}],
	}]})
	_found(given) == set()
}

test_undeclared if {
	given := crd.with_spec({"versions": [{
		"schema": {"openAPIV3Schema": {"properties": {"a": {"type": "string"}, "b": {"type": "number"}}}},
		"selectableFields": [{"jsonPath": ".c"}],
	}]})
	_found(given) == {"spec.versions[0].selectableFields[0].jsonPath"}
}

test_number if {
	given := crd.with_spec({"versions": [{
		"schema": {"openAPIV3Schema": {"properties": {"a": {"type": "string"}, "b": {"type": "number"}}}},
		"selectableFields": [{"jsonPath": ".b"}],
	}]})
	_found(given) == {"spec.versions[0].selectableFields[0].jsonPath"}
}

test_twice if {
	given := crd.with_spec({"versions": [{
		"schema": {"openAPIV3Schema": {"properties": {"a": {"type": "string"}, "b": {"type": "number"}}}},
		"selectableFields": [{"jsonPath": ".a"}, {"jsonPath": ".a"}],
	}]})
	_found(given) == {"spec.versions[0].selectableFields[1].jsonPath"}
}

test_one_schema_other_fields if {
	given := crd.with_spec({"versions": [{}, {"selectableFields": [{"jsonPath": ".a"}]}]})
	_found(given) == {"spec.versions[1].selectableFields"}
}
