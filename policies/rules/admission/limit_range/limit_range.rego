# METADATA
# title: A LimitRange refuses a pod or a claim
# description: |
#   Its defaults are filled in first, and then its minimum, maximum and ratio must hold.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.admission]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: LimitRange
#         metadata: {name: usual, namespace: shop}
#         spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
#         ---
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web, namespace: shop}
#         spec:
#           containers:
#             - name: web
#               image: example.com/web:1
#       -       resources: {limits: {memory: 2Gi}}
#       +       resources: {limits: {memory: 1Gi}}
package lib.crdpolicy.rules.admission.limit_range

import data.lib.crdpolicy.objections

findings contains finding if {
	some finding in objections.of("limit-range", _fix)
}

_fix := "set requests and limits within its bounds, or widen those"
