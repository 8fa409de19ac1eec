package lib.crdpolicy.rules.crd.forbidden_default_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.forbidden_default

_found(given) := crd.places(found) if {
	found := forbidden_default.findings with input as given with crds.spec as given.object.spec
}

test_v1beta1 if _found(crd.legacy(crd.with_field({"default": false}))) == {"properties.a.default"}

test_null_in_v1beta1 if _found(crd.legacy(crd.with_field({"default": null}))) == set()

test_v1 if _found(crd.with_field({"default": 1})) == set()

test_kind if _found(crd.with_root({"properties": {"kind": {"default": "Pool"}}})) == {"properties.kind.default"}

test_embedded_labels if {
	given := crd.with_field({"x-kubernetes-embedded-resource": true, "properties": {"metadata": {"additionalProperties": {"default": 1}}}})
	_found(given) == {"properties.a.properties.metadata.additionalProperties.default"}
}
