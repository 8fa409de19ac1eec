# METADATA
# title: A node port is outside the default range
# description: |
#   A server gives out node ports from 30000 to 32767. Turn this rule off for a cluster whose `--service-node-port-
#   range` is another.
# custom:
#   effect: rejected
#   triggers: [core.ServicePort.nodePort, core.ServiceSpec.healthCheckNodePort]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#           type: NodePort
#       -   ports: [{port: 80, nodePort: 8080}]
#       +   ports: [{port: 80, nodePort: 30080}]
package lib.crdpolicy.rules.network.node_port_range

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, steps, message, "choose a port in that range, or leave the choice to the server") if {
	host.operation != "existing"
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type in {"NodePort", "LoadBalancer"}
	some steps in array.concat([["healthCheckNodePort"]], [["ports", i, "nodePort"] | some i, _ in spec.ports])
	port := object.get(spec, steps, 0)
	_outside(port)
	message := sprintf("node port %d is outside the default range, 30000 to 32767", [port])
}

# What is no port at all is out of the field's own range.
_outside(port) if {
	port > 0
	port < 30000
}

_outside(port) if {
	port > 32767
	port <= 65535
}
