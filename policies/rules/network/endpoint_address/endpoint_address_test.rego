package lib.crdpolicy.rules.network.endpoint_address_test

import data.lib.crdpolicy.rules.network.endpoint_address
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := endpoint_address.findings with visit.nodes as {family: {[[], node]}}
}

test_routable if _paths("core.EndpointAddress", {"ip": "10.0.0.1"}) == set()

test_loopback if _paths("core.EndpointAddress", {"ip": "127.0.0.1"}) == {["ip"]}

test_external_ip if _paths("core.ServiceSpec", {"externalIPs": ["192.0.2.1", "fe80::1"]}) == {["externalIPs", 1]}

test_empty_subset if _paths("core.EndpointSubset", {"ports": [{"port": 80}]}) == {[]}

test_other_family if {
	node := {"addressType": "IPv4", "endpoints": [{"addresses": ["10.0.0.1", "2001:db8::1"]}]}
	_paths("discovery.EndpointSlice", node) == {["endpoints", 0, "addresses", 1]}
}
