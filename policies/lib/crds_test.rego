package lib.crdpolicy.crds_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.visit

# METADATA
# description: For the tests of rules, the input of a v1 CRD with this spec on a made-up recent release.
with_spec(spec) := {
	"object": {
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": {"name": "pools.example.com"},
		"spec": object.union({"group": "example.com", "names": {"plural": "pools", "kind": "Pool"}}, spec),
	},
	"facts": {},
	"target": {
		"title": "Kubernetes 1.99",
		"behaviours": {name: true | some name in _recent},
		"spans": {name: {"since": "1.50"} | some name in _recent},
		"tables": {"schema_keywords_to_come": {}, "status_root": {"widened": "1.50", "keywords": ["properties", "type"]}},
	},
}

_recent := {
	"resource_version_lists", "resource_structural_schemas", "conversion_review_v1", "schema_refs_refused", "schema_typed_maps",
	"schema_validation_rules", "schema_atomic_set_items", "schema_certain_list_keys", "schema_false_in_junctors", "schema_angle_groups",
	"cel_message_expressions", "cel_field_paths", "cel_optional_old_self", "status_subresource_known",
}

# METADATA
# description: The same with one version that has this schema.
with_root(schema) := with_spec({"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]})

# METADATA
# description: The same with this schema for the one property, a.
with_field(schema) := with_root({"type": "object", "properties": {"a": schema}})

# METADATA
# description: The input with its CRD written for v1beta1.
legacy(given) := object.union(given, {"object": {"apiVersion": "apiextensions.k8s.io/v1beta1"}})

# METADATA
# description: The input with these parts of its target changed.
on(given, target) := object.union(given, {"target": target})

# METADATA
# description: The paths of the findings, from the schema's root if they lie in one.
places(findings) := {regex.replace(paths.text(finding.path), `^.*openAPIV3Schema\.?`, "") | some finding in findings}

test_schemas_of_both_layouts if {
	spec := {"validation": {"openAPIV3Schema": {"type": "a"}}, "versions": [null, {"schema": {"openAPIV3Schema": {"type": "b"}}}]}
	found := crds.schemas with visit.nodes as {"apiextensions.CustomResourceDefinitionSpec": {[["spec"], spec]}}
	found == [
		{"path": ["spec", "validation", "openAPIV3Schema"], "value": {"type": "a"}},
		{"path": ["spec", "versions", 1, "schema", "openAPIV3Schema"], "value": {"type": "b"}},
	]
}

test_v1beta1_prunes_only_when_asked if {
	not crds.prunes with input as legacy(with_spec({})) with crds.spec as {}
	crds.prunes with input as legacy(with_spec({})) with crds.spec as {"preserveUnknownFields": false}
	crds.prunes with input as with_spec({}) with crds.spec as {}
}
