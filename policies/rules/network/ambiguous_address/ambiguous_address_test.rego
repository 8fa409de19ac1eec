package lib.crdpolicy.rules.network.ambiguous_address_test

import data.lib.crdpolicy.rules.network.ambiguous_address
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "spans": {"lenient_addresses": {"until": "1.35"}}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := ambiguous_address.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_plain if _paths("networking.IPBlock", {"cidr": "10.0.0.0/8", "except": ["10.0.0.1/32"]}, {}) == set()

test_host_bits if _paths("networking.IPBlock", {"cidr": "10.0.0.1/8"}, {}) == {["cidr"]}

test_leading_zero if _paths("core.ServiceSpec", {"externalIPs": ["10.01.0.1"]}, {}) == {["externalIPs", 0]}

test_mapped if _paths("core.EndpointAddress", {"ip": "::ffff:10.0.0.1"}, {}) == {["ip"]}

test_older_release if {
	_paths("core.EndpointAddress", {"ip": "010.0.0.1"}, {"target": {"behaviours": {"lenient_addresses": true}}}) == set()
}
