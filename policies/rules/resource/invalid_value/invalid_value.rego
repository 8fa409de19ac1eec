# METADATA
# title: The value breaks the CRD's schema
# description: |
#   It is outside an enum, a bound or a size, does not match a pattern, or does not meet `anyOf`, `oneOf` or `not`.
#   Lengths count characters, and a pattern matches anywhere unless it is anchored.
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
#                     size: {type: integer, minimum: 1}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - size: 0
#       + size: 1
package lib.crdpolicy.rules.resource.invalid_value

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains mismatch.finding(fault) if {
	some fault in host.facts.schema_faults
	not fault.keyword in {"required", "type", "format", "range"}
}
