package lib.crdpolicy.changes_test

import data.lib.crdpolicy.changes

# The input for a change of a CRD's spec, each side laid over a CRD with one version. The tests of the rules use it too.
of_spec(old, new) := {"object": _crd(new), "old": _crd(old), "target": _target}

# The input for a change of the field x.
of_field(old, new) := of_spec(_with_root({"properties": {"x": old}}), _with_root({"properties": {"x": new}}))

field_path := ["spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "x"]

version(name, more) := object.union({"name": name, "served": true, "storage": true}, more)

_crd(spec) := {"apiVersion": "apiextensions.k8s.io/v1", "spec": object.union({"versions": [version("v1", {})]}, spec)}

_with_root(schema) := {"versions": [version("v1", {"schema": {"openAPIV3Schema": object.union({"type": "object"}, schema)}})]}

_target := {
	"behaviours": {
		"resource_version_lists": true, "resource_structural_schemas": true, "resource_nullable": true,
		"resource_unique_lists": true, "change_ca_bundle_checked": true,
	},
	"gates": {
		"CustomResourceWebhookConversion": true, "CustomResourceSubresources": true,
		"CustomResourceValidationExpressions": true, "CustomResourceFieldSelectors": true,
	},
	"tables": {"resource_formats": {"datetime": {}, "uuid": {}, "uuid4": {}}},
}

_narrowed(change) := {changes.place(pair): pair.narrowed | some pair in pairs} if {
	pairs := changes.pairs with input as change
}

test_only_places_that_differ_have_a_pair if {
	same := {"type": "object", "properties": {"deep": {"type": "string"}}}
	old := {"type": "object", "properties": {"same": same, "map": {"type": "object", "additionalProperties": {"type": "string"}}}}
	new := object.union(old, {"properties": {"map": {"additionalProperties": {"maxLength": 3}}}})
	found := object.remove(_narrowed(of_field(old, new)), ["metadata in v1", "metadata.name in v1"])
	found == {"the object in v1": set(), "x in v1": set(), "x.map in v1": set(), "x.map.* in v1": {"maxLength"}}
}

test_declaring_what_every_resource_has_is_harmless if {
	name := {"type": "string", "maxLength": 253}
	declared := {"properties": {"kind": {"type": "string"}, "metadata": {"type": "object", "properties": {"name": name}}}}
	union({keywords | some keywords in _narrowed(of_spec(_with_root({}), _with_root(declared)))}) == set()
	union({keywords | some keywords in _narrowed(of_spec(_with_root(declared), _with_root({})))}) == set()
}

test_a_keyword_that_the_target_drops_is_no_change if {
	change := of_field({"type": "string"}, {"type": "string", "x-kubernetes-validations": [{"rule": "false"}]})
	"x in v1" in object.keys(_narrowed(change))
	not "x in v1" in object.keys(_narrowed(json.remove(change, ["target/gates/CustomResourceValidationExpressions"])))
}
