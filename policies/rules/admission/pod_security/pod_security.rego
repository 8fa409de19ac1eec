# METADATA
# title: Pod Security refuses a pod
# description: |
#   The labels of a Namespace set the level. A workload is stored all the same, and never gets a pod.
#   The label `warn` gives a warning. A cluster's default level and its exemptions can be stated in the settings.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.admission]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Namespace
#         metadata:
#           name: shop
#           labels: {pod-security.kubernetes.io/enforce: baseline}
#         ---
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web, namespace: shop}
#         spec:
#           containers:
#             - name: web
#               image: example.com/web:1
#       -       securityContext: {privileged: true}
package lib.crdpolicy.rules.admission.pod_security

import data.lib.crdpolicy.objections

findings contains finding if {
	some finding in objections.of("pod-security", _fix)
}

_fix := "change the field, or give the Namespace a level that allows it"
