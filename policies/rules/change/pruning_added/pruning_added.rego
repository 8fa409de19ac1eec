# METADATA
# title: Fields that the schema does not name are no longer kept
# description: |
#   A node stops preserving unknown fields, a map becomes an object with fixed fields, or the whole CRD begins to prune,
#   as it does on moving from v1beta1 to v1. Existing objects lose whatever is not declared.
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
#                   settings:
#                     type: object
#                     x-kubernetes-preserve-unknown-fields: true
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
#                     settings:
#                       type: object
#       +               x-kubernetes-preserve-unknown-fields: true
package lib.crdpolicy.rules.change.pruning_added

import data.lib.crdpolicy.changes

findings contains finding if {
	some pair in changes.comparable
	changes.loses_others(pair)
	finding := object.union(_explanation(pair), {"path": pair.path})
}

_explanation(pair) := {
	"message": sprintf("%s no longer allows other fields, so objects that have one are refused", [changes.place(pair)]),
	"fix": "leave out additionalProperties: false",
	"effect": "hazard",
	"severity": "error",
} if {
	pair.new.additionalProperties == false
} else := {
	"message": sprintf("%s is no longer a map, so existing objects lose each entry that is not declared", [changes.place(pair)]),
	"fix": "keep additionalProperties",
} if {
	pair.old.additionalProperties
} else := {
	"message": sprintf("%s no longer keeps unknown fields, so existing objects lose them", [changes.place(pair)]),
	"fix": "set x-kubernetes-preserve-unknown-fields: true there, and on each object below that needs it",
}
