package lib.crdpolicy.rules.network.node_port_range_test

import data.lib.crdpolicy.rules.network.node_port_range
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := node_port_range.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_inside if _paths({"type": "NodePort", "ports": [{"nodePort": 30000}, {"nodePort": 32767}, {}]}, {}) == set()

test_below if _paths({"type": "NodePort", "ports": [{"nodePort": 29999}]}, {}) == {["ports", 0, "nodePort"]}

test_above if _paths({"type": "LoadBalancer", "healthCheckNodePort": 32768}, {}) == {["healthCheckNodePort"]}

test_a_cluster_took_it if _paths({"type": "NodePort", "ports": [{"nodePort": 80}]}, {"operation": "existing"}) == set()
