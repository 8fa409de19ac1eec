# METADATA
# title: A pattern is new or different
# description: |
#   A pattern that matches all that the old one did is harmless. Otherwise the finding shows a string that only the old
#   one matches. Patterns too intricate to compare are reported too. Where the old node has an enum, each value is tried.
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
import data.lib.crdpolicy.narrowing
import data.lib.crdpolicy.words

findings contains finding if {
	some pair in changes.pairs
	"pattern" in pair.narrowed
	finding := {
		"path": changes.at(pair, ["pattern"]),
		"message": sprintf("%s %s, which %s", [changes.place(pair), _change(pair), _loss(pair)]),
		"fix": "keep the old pattern, or check the existing objects with --objects and make an exception",
	}
}

_change(pair) := sprintf("changes its pattern from %v to %v", [pair.old.pattern, pair.new.pattern]) if {
	pair.old.pattern
} else := sprintf("gains the pattern %v", [pair.new.pattern])

_loss(pair) := sprintf("no longer matches %s", [words.quote(narrowing.pattern_change(pair.old, pair.new).refused)]) if {
	pair.old.pattern
	not pair.old.enum
} else := "may refuse values that it took"
