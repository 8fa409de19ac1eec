# METADATA
# title: A field must have a format that it did not
# description: |
#   Only formats that the target enforces count, so `int32` is harmless before 1.36.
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
#                   host: {type: string}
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
#       -             host: {type: string, format: ipv4}
#       +             host: {type: string}
package lib.crdpolicy.rules.change.format_added

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.pairs
	"format" in pair.narrowed
	finding := {
		"path": changes.at(pair, ["format"]),
		"message": sprintf("%s %s, so other values are refused", [changes.place(pair), _change(pair)]),
		"fix": "keep the old format, or check the existing objects with --objects and make an exception",
	}
}

_change(pair) := sprintf("changes its format from %v to %v", [pair.old.format, pair.new.format]) if {
	pair.old.format
} else := sprintf("gains the format %v", [pair.new.format])
