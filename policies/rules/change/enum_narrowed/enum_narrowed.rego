# METADATA
# title: A field takes fewer values
# description: |
#   An enum is introduced, or loses a value. A value added is harmless to existing objects.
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
#                   tier:
#                     type: string
#                     enum: [gold, silver]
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
#                     tier:
#                       type: string
#       -               enum: [gold]
#       +               enum: [gold, silver]
package lib.crdpolicy.rules.change.enum_narrowed

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types
import data.lib.crdpolicy.narrowing
import data.lib.crdpolicy.words

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.pairs
	"enum" in pair.narrowed
	finding := {
		"path": changes.at(pair, ["enum"]),
		"message": sprintf("%s %s", [changes.place(pair), _change(pair)]),
		"fix": "keep taking every value that existing objects may hold",
	}
}

_change(pair) := sprintf("loses %s from its enum", [words.all_of(lost)]) if {
	pair.old.enum
	lost := [words.quote(value) | some value in narrowing.values(pair.old); not value in pair.new.enum]
} else := sprintf("gains the enum %s", [words.quote(pair.new.enum)])
