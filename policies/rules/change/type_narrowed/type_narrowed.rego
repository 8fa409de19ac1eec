# METADATA
# title: A field takes fewer types
# description: |
#   Existing values of another type are refused. A wider type is harmless: integer to number, or integer or string to
#   int-or-string. Declaring a field where anything was kept narrows it too, as do the end of `nullable` and a new
#   embedded resource.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   operations: [update]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   weight: {type: number}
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
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#       -             weight: {type: integer}
#       +             weight: {type: number}
package lib.crdpolicy.rules.change.type_narrowed

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types
import data.lib.crdpolicy.narrowing
import data.lib.crdpolicy.words

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.pairs
	"type" in pair.narrowed
	not _never_made_a_pod(pair)
	finding := {
		"path": changes.at(pair, ["type"]),
		"message": sprintf("%s must now be %s, where it could be %s", [changes.place(pair), _type(pair.new), _type(pair.old)]),
		"fix": "keep the type, and add a field with a new name for the new one",
	}
}

_each contains finding if {
	some pair in changes.comparable
	pair.old.nullable == true
	not pair.old.enum
	not pair.new.nullable
	not _undeclared(pair.new)
	finding := {
		"path": changes.at(pair, ["nullable"]),
		"message": sprintf("%s is no longer nullable, so a null there is dropped or refused", [changes.place(pair)]),
		"fix": "keep nullable: true",
	}
}

_each contains finding if {
	some pair in changes.comparable
	pair.new["x-kubernetes-embedded-resource"] == true
	not pair.old["x-kubernetes-embedded-resource"]
	finding := {
		"path": changes.at(pair, ["x-kubernetes-embedded-resource"]),
		"message": sprintf("%s becomes an embedded resource, so it now needs apiVersion, kind and valid metadata", [changes.place(pair)]),
		"fix": "add a field with a new name for the embedded resource",
	}
}

# A pod template's metadata gets the types that it always had to have.
_never_made_a_pod(pair) if {
	_undeclared(pair.old)
	embedded_types.in_pod_metadata(pair.path)
	pair.new.type == changes.metadata_fields[pair.field[count(pair.field) - 1]].type
}

_undeclared(node) if node == {"x-kubernetes-preserve-unknown-fields": true}

_type(node) := "an integer or a string" if {
	node["x-kubernetes-int-or-string"] == true
} else := sprintf("of type %v", [node.type]) if {
	node.type
} else := "anything" if {
	object.filter(node, ["anyOf", "oneOf"]) == {}
} else := sprintf("of type %s", [words.either(narrowing.types(node))])
