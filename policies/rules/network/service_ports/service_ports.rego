# METADATA
# title: A Service's ports are missing or cannot be told apart
# description: |
#   A Service needs a port unless it is headless or an ExternalName. Several ports each need a name, and no two may
#   share a number and a protocol. The ports of Endpoints need names in the same way.
# custom:
#   effect: rejected
#   triggers: [core.ServiceSpec, core.EndpointSubset.ports, discovery.EndpointSlice.ports]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#       -   ports: [{port: 80}, {port: 443}]
#       +   ports: [{name: http, port: 80}, {name: https, port: 443}]
package lib.crdpolicy.rules.network.service_ports

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["ports"], "the Service has no port", "add one, or make it headless with clusterIP: None") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	not spec.ports[0]
	not spec.type == "ExternalName"
	not spec.clusterIP == "None"
	not spec.clusterIPs == ["None"]
}

findings contains shape.fault(path, ["ports", i, "name"], "each port needs a name when there are several", "name this port") if {
	some family in ["core.ServiceSpec", "core.EndpointSubset"]
	some [path, node] in visit.nodes[family]
	node.ports[1]
	some i, port in node.ports
	not shape.given(port, "name")
}

findings contains shape.fault(path, ["ports", unnamed[1], "name"], "only one port may have no name", "name this port") if {
	some [path, slice] in visit.nodes["discovery.EndpointSlice"]
	unnamed := [i | some i, port in slice.ports; not shape.given(port, "name")]
}

findings contains shape.fault(path, ["ports", i, key], message, "change or remove one of them") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.ports[1]
	some key in ["port", "nodePort"]
	uses := [[shape.value_or(port, key, 0), shape.value_or(port, "protocol", "TCP")] | some port in spec.ports]
	some i in shape.repeats(uses)
	uses[i][0] != 0
	message := sprintf("an earlier port already has %s %d for %s", [key, uses[i][0], uses[i][1]])
}
