# METADATA
# title: An int-or-string is also declared as something else
# description: |
#   `x-kubernetes-int-or-string` excludes `x-kubernetes-preserve-unknown-fields` and `x-kubernetes-embedded-resource`.
# custom:
#   effect: rejected
#   triggers: [schema.x-kubernetes-int-or-string]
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
#                     port:
#                       x-kubernetes-int-or-string: true
#       -               x-kubernetes-preserve-unknown-fields: true
package lib.crdpolicy.rules.crd.int_or_string

import data.lib.crdpolicy.schemas

findings contains schemas.fault(node, [other], sprintf("an int-or-string cannot have %s", [other]), "remove it") if {
	some other in ["x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"]
	some node in schemas.using(other)
	node.value[other] == true
	node.value["x-kubernetes-int-or-string"] == true
}
