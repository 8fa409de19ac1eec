package lib.crdpolicy.rules.crd.list_map_keys_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.list_map_keys

_found(given) := crd.places(found) if {
	found := list_map_keys.findings with input as given with crds.spec as given.object.spec
}

test_required_key if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b"],
		"items": {"type": "object", "required": ["b"], "properties": {"b": {"type": "string"}}},
	})
	_found(given) == set()
}

test_defaulted_key if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b"],
		"items": {"type": "object", "required": [], "properties": {"b": {"default": ""}}},
	})
	_found(given) == set()
}

test_optional_key if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b"],
		"items": {"type": "object", "required": [], "properties": {"b": {}}},
	})
	_found(given) == {"properties.a.x-kubernetes-list-map-keys[0]"}
}

test_undeclared_key if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["c"],
		"items": {"type": "object", "required": ["b"], "properties": {"b": {}}},
	})
	_found(given) == {"properties.a.x-kubernetes-list-map-keys[0]"}
}

test_object_as_key if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b"],
		"items": {"type": "object", "required": ["b"], "properties": {"b": {"type": "object"}}},
	})
	_found(given) == {"properties.a.x-kubernetes-list-map-keys[0]"}
}

test_twice if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b", "b"],
		"items": {"type": "object", "required": ["b"], "properties": {"b": {}}},
	})
	_found(given) == {"properties.a.x-kubernetes-list-map-keys[1]"}
}

test_no_keys if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [],
		"items": {"type": "object", "required": ["b"], "properties": {"b": {}}},
	})
	_found(given) == {"properties.a.x-kubernetes-list-map-keys"}
}

test_strings if {
	given := crd.with_field({
		"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["b"],
		"items": {"type": "string"},
	})
	_found(given) == {"properties.a.items"}
}

test_no_list_type if _found(crd.with_field({"x-kubernetes-list-map-keys": ["b"]})) == {"properties.a.x-kubernetes-list-map-keys"}
