package lib.crdpolicy.rules.network.deprecated_address_type_test

import data.lib.crdpolicy.rules.network.deprecated_address_type
import data.lib.crdpolicy.visit

_input := {"target": {"behaviours": {"fqdn_endpoints_deprecated": true}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := deprecated_address_type.findings with visit.nodes as {"discovery.EndpointSlice": {[[], node]}}
		with input as object.union(_input, changes)
}

test_fqdn if _paths({"addressType": "FQDN"}, {}) == {["addressType"]}

test_ip if _paths({"addressType": "IPv4"}, {}) == set()
