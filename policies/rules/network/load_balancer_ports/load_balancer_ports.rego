# METADATA
# title: A load balancer cannot have these ports
# description: |
#   Older releases refuse a load balancer with both TCP and UDP ports, and one on the kubelet's port.
# custom:
#   effect: rejected
#   triggers:
#     - 'core.ServiceSpec.type~^LoadBalancer$'
#   example:
#     target: k8s-1.23
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: dns}
#         spec:
#           type: LoadBalancer
#           ports:
#           - {name: udp, port: 53, protocol: UDP}
#       -   - {name: tcp, port: 53, protocol: TCP}
package lib.crdpolicy.rules.network.load_balancer_ports

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union(finding, {"fix": replace(finding.fix, "remove it", "use a Service for each protocol")}) if {
	not host.target.behaviours.mixed_protocol_load_balancers
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type == "LoadBalancer"
	protocols := {shape.value_or(port, "protocol", "TCP") | some port in spec.ports} & {"TCP", "UDP", "SCTP"}
	count(protocols) > 1
	subject := sprintf("a load balancer with both %s", [words.all_of(protocols)])
	finding := gates.refused(array.concat(path, ["ports"]), subject, "MixedProtocolLBService")
}

findings contains shape.fault(path, ["ports", i, "port"], message, "use another port") if {
	host.target.behaviours.kubelet_port_reserved
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type == "LoadBalancer"
	some i, port in spec.ports
	port.port == 10250
	message := sprintf("%s refuses a load balancer on port 10250, which is the kubelet's", [host.target.title])
}
