# METADATA
# title: The server clears a field that this Service has no use for
# description: |
#   `sessionAffinityConfig` is kept only with `ClientIP` affinity, and `internalTrafficPolicy` is not kept on an
#   ExternalName.
# custom:
#   effect: dropped
#   triggers:
#     - core.ServiceSpec.sessionAffinityConfig
#     - 'core.ServiceSpec.type~^ExternalName$'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#           ports: [{port: 80}]
#       +   sessionAffinity: ClientIP
#           sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
package lib.crdpolicy.rules.network.unused_field

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains _cleared(path, "sessionAffinityConfig", "without sessionAffinity: ClientIP") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.sessionAffinityConfig != {}
	shape.value_or(spec, "sessionAffinity", "None") == "None"
}

findings contains _cleared(path, "internalTrafficPolicy", "on a Service of type ExternalName") if {
	host.target.behaviours.external_names_drop_traffic_policy
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type == "ExternalName"
	spec.internalTrafficPolicy
}

_cleared(path, key, when) := object.union(finding, {"silent": true}) if {
	finding := shape.fault(path, [key], sprintf("the server does not store %s %s", [key, when]), "remove it")
}
