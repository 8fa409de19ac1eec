package lib.crdpolicy.rules.crd.additional_properties_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.additional_properties

_found(given) := crd.places(found) if {
	found := additional_properties.findings with input as given with crds.spec as given.object.spec
}

test_mixed if {
	given := crd.with_field({"properties": {"b": {}}, "additionalProperties": false})
	_found(given) == {"properties.a.additionalProperties"}
}

test_mixed_with_true if _found(crd.with_field({"properties": {"b": {}}, "additionalProperties": true})) == set()

test_map if _found(crd.with_field({"additionalProperties": {}})) == set()

test_map_too_early if {
	given := crd.on(crd.with_field({"additionalProperties": {}}), {"behaviours": {"schema_typed_maps": false}})
	_found(given) == {"properties.a.additionalProperties"}
}

test_root if _found(crd.with_root({"additionalProperties": true})) == {"additionalProperties"}
