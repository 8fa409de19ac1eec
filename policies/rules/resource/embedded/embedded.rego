# METADATA
# title: An embedded resource lacks its type, or has bad metadata
# description: |
#   Under `x-kubernetes-embedded-resource`, an object needs `apiVersion` and `kind`, and its metadata is validated. It
#   needs no name.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.embedded_faults]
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
#                     template:
#                       type: object
#                       x-kubernetes-embedded-resource: true
#                       x-kubernetes-preserve-unknown-fields: true
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - template: {apiVersion: v1}
#       + template: {apiVersion: v1, kind: ConfigMap}
package lib.crdpolicy.rules.resource.embedded

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains mismatch.embedded(fault) if some fault in host.facts.embedded_faults
