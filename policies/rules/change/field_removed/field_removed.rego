# METADATA
# title: A field is removed from the schema
# description: |
#   The server prunes it from every existing object as it reads it, and the next write makes the loss final. A renamed
#   field is a removed one. A field that the new node still keeps, as a map entry or an unknown field, is not lost.
# custom:
#   effect: dropped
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
#                   size: {type: integer}
#                   colour: {type: string, description: Deprecated.}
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
#                     size: {type: integer}
#       +             colour: {type: string, description: Deprecated.}
package lib.crdpolicy.rules.change.field_removed

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.comparable
	some name in changes.lost_fields(pair)
	finding := {
		"path": changes.at(pair, ["properties", name]),
		"message": sprintf("%s is removed, so existing objects lose it", [changes.field(pair, [name])]),
		"fix": "keep the field and mark it deprecated, or remove it in a new version only",
	}
}
