package lib.crdpolicy.rules.network.policy_ports_test

import data.lib.crdpolicy.rules.network.policy_ports
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := policy_ports.findings with visit.nodes as {family: {[[], node]}}
}

test_range if _paths("networking.NetworkPolicyPort", {"port": 80, "endPort": 80}) == set()

test_backwards if _paths("networking.NetworkPolicyPort", {"port": 81, "endPort": 80}) == {["endPort"]}

test_named if _paths("networking.NetworkPolicyPort", {"port": "http", "endPort": 80}) == {["endPort"]}

test_three_types if _paths("networking.NetworkPolicySpec", {"policyTypes": ["Ingress", "Egress", "Ingress"]}) == {["policyTypes", 2]}
