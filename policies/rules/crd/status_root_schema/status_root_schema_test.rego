package lib.crdpolicy.rules.crd.status_root_schema_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.status_root_schema

_found(given) := crd.places(found) if {
	found := status_root_schema.findings with input as given with crds.spec as given.object.spec
}

test_type_on_a_narrow_release if {
	given := crd.on(
		crd.with_spec({"subresources": {"status": {}}, "validation": {"openAPIV3Schema": {"type": "object", "required": ["a"]}}}),
		{"behaviours": {"narrow_schema_root": true}},
	)
	_found(given) == {"type"}
}

test_type_later if {
	given := crd.with_spec({"subresources": {"status": {}}, "validation": {"openAPIV3Schema": {"type": "object"}}})
	_found(given) == set()
}

test_junctor if {
	given := crd.with_spec({"subresources": {"status": {}}, "validation": {"openAPIV3Schema": {"anyOf": [{}]}}})
	_found(given) == {"anyOf"}
}

test_scale_alone if {
	given := crd.with_spec({"subresources": {"scale": {}}, "validation": {"openAPIV3Schema": {"anyOf": [{}]}}})
	_found(given) == set()
}

test_another_versions_subresource if {
	given := crd.with_spec({"versions": [{"subresources": {"status": {}}}, {"schema": {"openAPIV3Schema": {"not": {}}}}]})
	_found(given) == set()
}
