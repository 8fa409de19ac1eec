# METADATA
# title: A list's items must now differ
# description: |
#   The list becomes a set or a map list, or loses one of its keys, so lists with repeats are refused.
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
#                   zones:
#                     type: array
#                     items: {type: string}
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
#                     zones:
#                       type: array
#                       items: {type: string}
#       -               x-kubernetes-list-type: set
package lib.crdpolicy.rules.change.unique_items

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types
import data.lib.crdpolicy.words

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.comparable
	not _unique_already(pair.old, pair.new)
	finding := {
		"path": changes.at(pair, ["x-kubernetes-list-type"]),
		"message": sprintf("the items of %s must now %s, so lists that it took are refused", [changes.place(pair), _demand(pair.new)]),
		"fix": "keep the list's type and keys, or check the existing objects with --objects and make an exception",
	}
}

_type(node) := object.get(node, "x-kubernetes-list-type", "atomic")

_keys(node) := {key | some key in node["x-kubernetes-list-map-keys"]}

_demand(node) := "all differ" if _type(node) == "set"

_demand(node) := sprintf("differ in %s", [words.either(_keys(node))]) if _type(node) == "map"

_unique_already(old, _) if old.maxItems <= 1

_unique_already(old, new) if {
	_type(new) == "set"
	_type(old) in {"set", "map"}
}

_unique_already(old, new) if {
	_type(old) == "map"
	_keys(old) - _keys(new) == set()
}
