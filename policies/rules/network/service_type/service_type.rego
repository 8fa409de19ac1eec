# METADATA
# title: A field does not suit the Service's type
# description: |
#   Many fields of a Service belong to some of its types only, and the server refuses them on the others. With no
#   `type`, a Service is a ClusterIP.
# custom:
#   effect: rejected
#   triggers:
#     - 'core.ServiceSpec.type~^ExternalName$'
#     - 'core.ServiceSpec.clusterIP~^None$'
#     - core.ServicePort.nodePort
#     - core.ServiceSpec.externalTrafficPolicy
#     - core.ServiceSpec.healthCheckNodePort
#     - core.ServiceSpec.loadBalancerSourceRanges
#     - core.ServiceSpec.loadBalancerClass
#     - core.ServiceSpec.allocateLoadBalancerNodePorts
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#       +   type: NodePort
#           ports: [{port: 80, nodePort: 30080}]
package lib.crdpolicy.rules.network.service_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, steps, sprintf("%s is not allowed on a Service of type %s", [steps[count(steps) - 1], type]), fix) if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	type := shape.value_or(spec, "type", "ClusterIP")
	type in {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"}
	some [steps, types] in _uses(spec)
	not type in types
	fix := sprintf("remove it, or set type to %s", [words.either(types)])
}

findings contains shape.fault(path, ["clusterIP"], sprintf("a Service of type %s cannot be headless", [spec.type]), fix) if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.clusterIP == "None"
	spec.type in {"NodePort", "LoadBalancer"}
	fix := "remove clusterIP, or set type to ClusterIP"
}

findings contains shape.fault(path, ["healthCheckNodePort"], "healthCheckNodePort needs externalTrafficPolicy: Local", "remove it") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type == "LoadBalancer"
	shape.given(spec, "healthCheckNodePort")
	not spec.externalTrafficPolicy == "Local"
}

findings contains shape.fault(path, ["externalName"], "a Service of type ExternalName needs a DNS name in externalName", fix) if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.type == "ExternalName"
	not values.has_format(trim_suffix(object.get(spec, "externalName", ""), "."), host.target.formats["dns-subdomain"])
	fix := "write a lower-case host name such as db.example.com, with no scheme or port"
}

# The fields in use, each with the types of Service that take it.
_uses(spec) := (fields | node_ports) | allocation if {
	fields := {[[key], types] | some key, types in _types; shape.given(spec, key); not _opened_by_external_ips(key, spec)}
	node_ports := {[["ports", i, "nodePort"], _with_node_ports] |
		not spec.type == "ExternalName"
		some i, port in spec.ports
		shape.given(port, "nodePort")
	}
	allocation := {[[key], ["LoadBalancer"]] | some key in object.keys(spec); key == "allocateLoadBalancerNodePorts"}
}

_with_node_ports := ["NodePort", "LoadBalancer"]

_with_addresses := ["ClusterIP", "NodePort", "LoadBalancer"]

_types := {
	"clusterIP": _with_addresses,
	"ipFamilies": _with_addresses,
	"ipFamilyPolicy": _with_addresses,
	"externalTrafficPolicy": _with_node_ports,
	"healthCheckNodePort": ["LoadBalancer"],
	"loadBalancerClass": ["LoadBalancer"],
	"loadBalancerSourceRanges": ["LoadBalancer"],
}

_opened_by_external_ips("externalTrafficPolicy", spec) if {
	host.target.behaviours.external_ips_take_traffic_policy
	shape.given(spec, "externalIPs")
	not spec.type == "ExternalName"
}
