package lib.crdpolicy.rules.workload.autoscaler_metric_test

import data.lib.crdpolicy.rules.workload.autoscaler_metric
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := autoscaler_metric.findings with visit.nodes as {"autoscaling.MetricSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_whole if _paths({"type": "Resource", "resource": {"target": {"averageUtilization": 80}}}, {}) == set()

test_no_source if _paths({"type": "Pods", "resource": {}}, {}) == {["pods"]}

test_two_sources if _paths({"type": "Resource", "resource": {"target": {"averageValue": 1}}, "pods": {}}, {}) == {["pods"]}

test_no_value if _paths({"type": "Resource", "resource": {"target": {}}}, {}) == {["resource", "target"]}

test_two_values if {
	node := {"type": "Resource", "resource": {"target": {"averageUtilization": 80, "averageValue": 1}}}
	_paths(node, {}) == {["resource", "target", "averageValue"]}
}

test_zero if _paths({"type": "Resource", "resource": {"target": {"averageValue": "0"}}}, {}) == {["resource", "target", "averageValue"]}

test_wrong_sort if _paths({"type": "Pods", "pods": {"target": {"value": 1}}}, {}) == {["pods", "target"]}

test_old_layout if {
	_paths({"type": "Resource", "resource": {"targetAverageValue": 1}}, {"object": {"apiVersion": "autoscaling/v2beta1"}}) == set()
}
