# METADATA
# title: A pattern is new or different
# description: |
#   Whether one pattern takes all that another did is not decided, so both are shown. Only where the old node has an
#   enum is each value tried.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   triggers: [facts.previous]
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
#                   code: {type: string, pattern: '[0-9]+'}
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
#       -             code: {type: string, pattern: '^[0-9]+$'}
#       +             code: {type: string, pattern: '[0-9]+'}
package lib.crdpolicy.rules.change.pattern

import data.lib.crdpolicy.changes

findings contains finding if {
	some pair in changes.pairs
	"pattern" in pair.narrowed
	finding := {
		"path": changes.at(pair, ["pattern"]),
		"message": sprintf("%s %s, which may refuse values that it took", [changes.place(pair), _change(pair)]),
		"fix": "keep the old pattern, or make an exception if the new one takes all that it did",
	}
}

_change(pair) := sprintf("changes its pattern from %v to %v", [pair.old.pattern, pair.new.pattern]) if {
	pair.old.pattern
} else := sprintf("gains the pattern %v", [pair.new.pattern])
