# METADATA
# title: The session affinity's timeout is out of range
# description: |
#   With `ClientIP` affinity the timeout is from one second to one day.
# custom:
#   effect: rejected
#   triggers: [core.ServiceSpec.sessionAffinityConfig]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#           ports: [{port: 80}]
#           sessionAffinity: ClientIP
#       -   sessionAffinityConfig: {clientIP: {timeoutSeconds: 604800}}
#       +   sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}
package lib.crdpolicy.rules.network.session_affinity

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["sessionAffinityConfig", "clientIP", "timeoutSeconds"], message, "use a value in that range") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.sessionAffinity == "ClientIP"
	seconds := spec.sessionAffinityConfig.clientIP.timeoutSeconds
	seconds != min([max([seconds, 1]), 86400])
	message := sprintf("timeoutSeconds must be from 1 to 86400, not %d", [seconds])
}
