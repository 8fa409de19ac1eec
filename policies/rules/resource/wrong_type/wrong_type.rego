# METADATA
# title: The value does not have the CRD's type
# description: |
#   The usual cause is YAML's own typing: `8080`, `yes` and `1.10` are no strings unless quoted. A null needs `nullable:
#   true`; from 1.20 the server removes it from an object instead, but not from a list.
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
#       - size: "3"
#       + size: 3
package lib.crdpolicy.rules.resource.wrong_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains mismatch.finding(fault) if {
	some fault in host.facts.schema_faults
	fault.keyword == "type"
}
