package lib.crdpolicy.rules.workload.autoscaler_replicas_test

import data.lib.crdpolicy.rules.workload.autoscaler_replicas
import data.lib.crdpolicy.visit

_input := {"target": {"gates": {"HPAScaleToZero": true}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := autoscaler_replicas.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_equal if _paths("autoscaling.HorizontalPodAutoscalerSpec", {"minReplicas": 2, "maxReplicas": 2}, {}) == set()

test_backwards if _paths("autoscaling.HorizontalPodAutoscalerSpec", {"minReplicas": 3, "maxReplicas": 2}, {}) == {["maxReplicas"]}

test_zero if _paths("autoscaling.HorizontalPodAutoscalerSpec", {"minReplicas": 0}, {}) == {["minReplicas"]}

test_zero_by_an_external_metric if {
	_paths("autoscaling.HorizontalPodAutoscalerSpec", {"minReplicas": 0, "metrics": [{"type": "External"}]}, {}) == set()
}

test_no_policies if _paths("autoscaling.HPAScalingRules", {"policies": []}, {}) == {["policies"]}
