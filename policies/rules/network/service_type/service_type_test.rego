package lib.crdpolicy.rules.network.service_type_test

import data.lib.crdpolicy.rules.network.service_type
import data.lib.crdpolicy.visit

_input := {"target": {"formats": {"dns-subdomain": {"patterns": ["^[a-z0-9.-]*[a-z0-9]$"], "must": "be a domain"}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := service_type.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_node_port if _paths({"type": "NodePort", "ports": [{"nodePort": 30080}]}, {}) == set()

test_node_port_on_cluster_ip if _paths({"ports": [{"nodePort": 30080}]}, {}) == {["ports", 0, "nodePort"]}

test_headless_node_port if _paths({"type": "NodePort", "clusterIP": "None"}, {}) == {["clusterIP"]}

test_false_is_set if _paths({"allocateLoadBalancerNodePorts": false}, {}) == {["allocateLoadBalancerNodePorts"]}

test_policy if _paths({"externalTrafficPolicy": "Local", "externalIPs": ["192.0.2.1"]}, {}) == {["externalTrafficPolicy"]}

test_policy_for_external_ips if {
	node := {"externalTrafficPolicy": "Local", "externalIPs": ["192.0.2.1"]}
	changes := {"target": {"behaviours": {"external_ips_take_traffic_policy": true}}}
	_paths(node, changes) == set()
}

test_health_check if _paths({"type": "LoadBalancer", "healthCheckNodePort": 30000}, {}) == {["healthCheckNodePort"]}

test_external_name if _paths({"type": "ExternalName", "externalName": "a.io."}, {}) == set()

test_external_url if _paths({"type": "ExternalName", "externalName": "http://a"}, {}) == {["externalName"]}
