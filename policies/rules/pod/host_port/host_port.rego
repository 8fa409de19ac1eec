# METADATA
# title: A host port is taken twice, or differs on the host network
# description: |
#   The containers of a pod cannot share a host port. With `hostNetwork`, each container port is also a host port, and the
#   two numbers must be equal.
# custom:
#   effect: rejected
#   triggers: [core.ContainerPort.hostPort, 'core.PodSpec.hostNetwork~true']
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           hostNetwork: true
#           containers:
#           - name: web
#             image: nginx
#       -     ports: [{containerPort: 80, hostPort: 8080}]
#       +     ports: [{containerPort: 80}]
package lib.crdpolicy.rules.pod.host_port

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	pod.hostNetwork
	some [path, port] in visit.nodes["core.ContainerPort"]
	not port.hostPort in {0, port.containerPort}
	not pods.in_init_container(path)
	finding := {
		"path": array.concat(path, ["hostPort"]),
		"message": sprintf("with hostNetwork, hostPort %v must equal containerPort %v", [port.hostPort, port.containerPort]),
		"fix": "remove hostPort",
	}
}

findings contains finding if {
	some path in shape.repeats(_sockets)
	socket := _sockets[path]
	finding := {
		"path": path,
		"message": sprintf("host port %v/%s is already taken in this pod", [socket.port, socket.protocol]),
		"fix": "use another port, or remove one of the two",
	}
}

_sockets[path] := socket if {
	some [path, port] in visit.nodes["core.ContainerPort"]
	socket := {
		"port": _host_port(port),
		"protocol": _protocol(port),
		"address": object.get(port, "hostIP", ""),
		"scope": _scope(path),
	}
}

_host_port(port) := port.hostPort if {
	port.hostPort != 0
} else := port.containerPort if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	pod.hostNetwork
	_fills_host_ports
}

_protocol(port) := port.protocol if {
	port.protocol != ""
} else := "TCP"

_fills_host_ports if host.object.kind == "Pod"

_fills_host_ports if host.target.behaviours.host_ports_default_in_templates

# Init containers run one at a time, so each has the ports to itself.
_scope(path) := paths.parent(path) if {
	pods.in_init_container(path)
} else := "pod"
