package lib.crdpolicy.rules.crd.merge_type_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.merge_type

_found(given) := crd.places(found) if {
	found := merge_type.findings with input as given with crds.spec as given.object.spec
}

test_unknown if {
	given := crd.with_field({"type": "array", "x-kubernetes-list-type": "list"})
	_found(given) == {"properties.a.x-kubernetes-list-type"}
}

test_on_an_object if {
	given := crd.with_field({"type": "object", "x-kubernetes-list-type": "atomic"})
	_found(given) == {"properties.a.x-kubernetes-list-type"}
}

test_map_type_on_a_string if {
	given := crd.with_field({"type": "string", "x-kubernetes-map-type": "atomic"})
	_found(given) == {"properties.a.x-kubernetes-map-type"}
}

test_set_of_strings if {
	given := crd.with_field({"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}})
	_found(given) == set()
}

test_set_of_objects if {
	given := crd.with_field({"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object"}})
	_found(given) == {"properties.a.items.x-kubernetes-map-type"}
}

test_set_of_plain_lists if {
	given := crd.with_field({"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "array"}})
	_found(given) == set()
}

test_nullable_items if {
	given := crd.with_field({"type": "array", "x-kubernetes-list-type": "set", "items": {"nullable": true}})
	_found(given) == {"properties.a.items.nullable"}
}
