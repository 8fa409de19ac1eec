package lib.crdpolicy.rules.crd.embedded_resource_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.embedded_resource

_found(given) := crd.places(found) if {
	found := embedded_resource.findings with input as given with crds.spec as given.object.spec
}

test_bare if {
	given := crd.with_field({"type": "object", "x-kubernetes-embedded-resource": true})
	_found(given) == {"properties.a.x-kubernetes-embedded-resource"}
}

test_untyped if _found(crd.with_field({"x-kubernetes-embedded-resource": true, "properties": {"b": {}}})) == {"properties.a.type"}

test_with_properties if {
	given := crd.with_field({"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"b": {}}})
	_found(given) == set()
}

test_in_metadata if {
	given := crd.with_root({"properties": {"metadata": {"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"b": {}}}}})
	_found(given) == {"properties.metadata.x-kubernetes-embedded-resource"}
}
