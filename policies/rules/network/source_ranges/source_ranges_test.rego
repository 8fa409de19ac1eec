package lib.crdpolicy.rules.network.source_ranges_test

import data.lib.crdpolicy.rules.network.source_ranges
import data.lib.crdpolicy.visit

_input := {"target": {"formats": {"cidr": {"patterns": ["^[0-9.]+/[0-9]+$"], "must": "be a range"}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := source_ranges.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_padded if _paths({"loadBalancerSourceRanges": [" 10.0.0.0/8 "]}, {}) == set()

test_no_length if _paths({"loadBalancerSourceRanges": ["10.0.0.1"]}, {}) == {["loadBalancerSourceRanges", 0]}

test_annotation if {
	node := {"type": "LoadBalancer"}
	changes := {"object": {
		"spec": {"type": "LoadBalancer"},
		"metadata": {"annotations": {"service.beta.kubernetes.io/load-balancer-source-ranges": "10.0.0.0/8,x"}},
	}}
	_paths(node, changes) == {["metadata", "annotations", "service.beta.kubernetes.io/load-balancer-source-ranges"]}
}
