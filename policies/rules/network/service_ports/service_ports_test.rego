package lib.crdpolicy.rules.network.service_ports_test

import data.lib.crdpolicy.rules.network.service_ports
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := service_ports.findings with visit.nodes as {family: {[[], node]}}
}

test_one_port if _paths("core.ServiceSpec", {"ports": [{"port": 80}]}) == set()

test_no_port if _paths("core.ServiceSpec", {}) == {["ports"]}

test_headless if _paths("core.ServiceSpec", {"clusterIP": "None"}) == set()

test_external_name if _paths("core.ServiceSpec", {"type": "ExternalName"}) == set()

test_unnamed if _paths("core.ServiceSpec", {"ports": [{"name": "a", "port": 80}, {"port": 81}]}) == {["ports", 1, "name"]}

test_same_number if {
	node := {"ports": [{"name": "a", "port": 80}, {"name": "b", "port": 80, "protocol": "TCP"}]}
	_paths("core.ServiceSpec", node) == {["ports", 1, "port"]}
}

test_two_protocols if {
	_paths("core.ServiceSpec", {"ports": [{"name": "a", "port": 53}, {"name": "b", "port": 53, "protocol": "UDP"}]}) == set()
}

test_slice if _paths("discovery.EndpointSlice", {"ports": [{}, {}]}) == {["ports", 1, "name"]}
