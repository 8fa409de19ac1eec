# METADATA
# title: A selectable field cannot be selected by
# description: |
#   Each path must lead, with dots alone, to a declared string, integer or boolean outside `metadata`. A version has at
#   most 8. Because the server moves what all versions share to one place, versions with one schema must have the same
#   selectable fields, and the reverse.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceDefinitionVersion.selectableFields]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#       -       selectableFields: [{jsonPath: .color}]
#       +       selectableFields: [{jsonPath: .colour}]
#               schema:
#                 openAPIV3Schema: {type: object, properties: {colour: {type: string}}}
package lib.crdpolicy.rules.crd.selectable_field

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.field_paths
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.words

findings contains shape.fault(["spec", "versions", i, "selectableFields", j], ["jsonPath"], message, fix) if {
	some i, version in crds.versions
	some j, field in version.selectableFields
	shape.given(field, "jsonPath")
	[message, fix] := _fault(version.schema.openAPIV3Schema, field.jsonPath)
}

findings contains shape.fault(["spec", "versions", i, "selectableFields", j], ["jsonPath"], "this path is already listed", "remove it") if {
	some i, version in crds.versions
	some j in shape.repeats(version.selectableFields)
}

findings contains shape.fault(["spec", "versions", i], ["selectableFields"], "a version takes at most 8 selectable fields", "keep 8") if {
	some i, version in crds.versions
	count({field.jsonPath | some field in version.selectableFields}) > 8
	not _kept(i)
}

findings contains shape.fault(["spec", "versions", first], ["selectableFields"], message, fix) if {
	first := min({i | some i, version in crds.versions; shape.given(version, "selectableFields")})
	some [same, different] in [["schema", "selectableFields"], ["selectableFields", "schema"]]
	crds.shared(same)
	not crds.shared(different)
	message := sprintf("the server refuses versions that all have the same %s and differ in %s", [same, different])
	fix := "make the versions agree in both, or differ in both"
}

_kept(index) if {
	host.target.behaviours.change_keeps_selectable_fields
	stored_crd.has_same(index, "selectableFields")
}

_fault(schema, path) := [sprintf("%s is not a path of names after dots", [words.quote(path)]), "write it like .spec.colour"] if {
	not regex.match(`^(\.[^.\[\]]+)+$`, path)
} else := ["a selectable field cannot lie in metadata", "remove it; name and namespace can always be selected by"] if {
	field_paths.names(path)[0] == "metadata"
} else := [sprintf("the schema declares no field %s", [words.quote(path)]), "name a declared field"] if {
	not field_paths.field(schema, field_paths.names(path))
} else := [sprintf("%s is not a string, an integer or a boolean", [words.quote(path)]), "name a field of one of those types"] if {
	not _selectable(field_paths.field(schema, field_paths.names(path)))
}

_selectable(field) if field.type in {"string", "integer", "boolean"}
