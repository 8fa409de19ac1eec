package lib.crdpolicy.rules.network.policy_peer_test

import data.lib.crdpolicy.rules.network.policy_peer
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "spans": {"peers_with_both_selectors": {"since": "1.11"}}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := policy_peer.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_one_selector if _paths("networking.NetworkPolicyPeer", {"podSelector": {}}, {}) == set()

test_empty if _paths("networking.NetworkPolicyPeer", {}, {}) == {[]}

test_block_and_selector if _paths("networking.NetworkPolicyPeer", {"podSelector": {}, "ipBlock": {}}, {}) == {["ipBlock"]}

test_both_selectors if {
	node := {"podSelector": {}, "namespaceSelector": {}}
	changes := {"target": {"behaviours": {"peers_with_both_selectors": true}}}
	_paths("networking.NetworkPolicyPeer", node, changes) == set()
}

test_both_selectors_early if {
	_paths("networking.NetworkPolicyPeer", {"podSelector": {}, "namespaceSelector": {}}, {}) == {["namespaceSelector"]}
}

test_exceptions if {
	_paths("networking.IPBlock", {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16", "11.0.0.0/16", "10.0.0.0/8"]}, {}) == {["except", 1]}
}

test_whole_range if {
	node := {"cidr": "10.0.0.0/8", "except": ["10.0.0.0/8"]}
	changes := {"target": {"behaviours": {"strict_cidr_exceptions": true}}}
	_paths("networking.IPBlock", node, changes) == {["except", 0]}
}
