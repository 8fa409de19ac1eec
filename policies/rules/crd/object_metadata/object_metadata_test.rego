package lib.crdpolicy.rules.crd.object_metadata_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.object_metadata

_found(given) := crd.places(found) if {
	found := object_metadata.findings with input as given with crds.spec as given.object.spec
}

test_description if {
	given := crd.with_root({"properties": {"metadata": {"type": "object", "description": "a"}}})
	_found(given) == {"properties.metadata.description"}
}

test_labels if {
	given := crd.with_root({"properties": {"metadata": {"type": "object", "properties": {"labels": {}}}}})
	_found(given) == {"properties.metadata.properties.labels"}
}

test_name if {
	given := crd.with_root({"properties": {"metadata": {"type": "object", "properties": {"name": {"maxLength": 5}}}}})
	_found(given) == set()
}

test_kind_is_no_string if _found(crd.with_root({"properties": {"kind": {"type": "integer"}}})) == {"properties.kind.type"}

test_deeper_metadata if _found(crd.with_field({"properties": {"metadata": {"type": "string"}}})) == set()
