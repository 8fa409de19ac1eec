# METADATA
# title: A bound or a size limit is tighter
# description: |
#   A minimum, maximum, length, count or `multipleOf` now refuses values that it took. A limit that other keywords
#   already implied is harmless.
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
#                   size: {type: integer, maximum: 100}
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
#       -             size: {type: integer, maximum: 10}
#       +             size: {type: integer, maximum: 100}
package lib.crdpolicy.rules.change.limit_tightened

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types
import data.lib.crdpolicy.words

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.pairs
	some keyword in (pair.narrowed - {"type", "enum", "format", "pattern"})
	finding := {
		"path": changes.at(pair, [keyword]),
		"message": sprintf("%s %s, so values that it took are refused", [changes.place(pair), _change(pair, keyword)]),
		"fix": "keep the old limit, or check the existing objects with --objects and make an exception",
	}
}

_change(pair, keyword) := sprintf("changes %s from %s to %s", [keyword, _limit(pair.old, keyword), _limit(pair.new, keyword)]) if {
	pair.old[keyword]
} else := sprintf("gains %s %s", [keyword, _limit(pair.new, keyword)])

_limit(node, keyword) := sprintf("%s (exclusive)", [words.quote(node[keyword])]) if {
	node[{"maximum": "exclusiveMaximum", "minimum": "exclusiveMinimum"}[keyword]] == true
} else := words.quote(node[keyword])
