# METADATA
# title: A ResourceQuota refuses an object
# description: |
#   A quota on CPU or memory makes that request or limit compulsory, and no object can take more than the whole.
#   What other objects use of it is not guessed.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.admission]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ResourceQuota
#         metadata: {name: budget, namespace: shop}
#         spec: {hard: {limits.memory: 8Gi}}
#         ---
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web, namespace: shop}
#         spec:
#           containers:
#             - name: web
#               image: example.com/web:1
#       +       resources: {limits: {memory: 1Gi}}
package lib.crdpolicy.rules.admission.quota

import data.lib.crdpolicy.objections

findings contains finding if {
	some finding in objections.of("quota", _fix)
}

_fix := "set the request or limit, ask for less, or raise the quota"
