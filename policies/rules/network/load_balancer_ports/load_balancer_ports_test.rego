package lib.crdpolicy.rules.network.load_balancer_ports_test

import data.lib.crdpolicy.rules.network.load_balancer_ports
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20"}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := load_balancer_ports.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_one_protocol if _paths({"type": "LoadBalancer", "ports": [{}, {"protocol": "TCP"}]}, {}) == set()

test_mixed if _paths({"type": "LoadBalancer", "ports": [{}, {"protocol": "UDP"}]}, {}) == {["ports"]}

test_mixed_later if {
	node := {"type": "LoadBalancer", "ports": [{}, {"protocol": "UDP"}]}
	changes := {"target": {"behaviours": {"mixed_protocol_load_balancers": true}}}
	_paths(node, changes) == set()
}

test_kubelet_port if {
	node := {"type": "LoadBalancer", "ports": [{"port": 10250}]}
	changes := {"target": {"behaviours": {"kubelet_port_reserved": true}}}
	_paths(node, changes) == {["ports", 0, "port"]}
}
