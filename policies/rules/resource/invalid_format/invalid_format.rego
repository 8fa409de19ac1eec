# METADATA
# title: The value does not have the CRD's format
# description: |
#   The server checks strings against the formats that it knows, and ignores others. From 1.36 `int32`, `int64` and
#   `float` also limit the range of a number.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.schema_faults]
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
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     opens: {type: string, format: date}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - opens: "31.01.2024"
#       + opens: "2024-01-31"
package lib.crdpolicy.rules.resource.invalid_format

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains mismatch.finding(fault) if {
	some fault in host.facts.schema_faults
	fault.keyword in {"format", "range"}
}
