package lib.crdpolicy.rules.workload.autoscaler_target_test

import data.lib.crdpolicy.rules.workload.autoscaler_target
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "spans": {"scale_target_group_optional": {"until": "1.33"}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := autoscaler_target.findings with visit.nodes as {"autoscaling.HorizontalPodAutoscalerSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_group if _paths({"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment"}}, {}) == set()

test_no_group if _paths({"scaleTargetRef": {"apiVersion": "v1", "kind": "Deployment"}}, {}) == {["scaleTargetRef", "apiVersion"]}

test_core_kind if _paths({"scaleTargetRef": {"kind": "ReplicationController"}}, {}) == set()

test_older_release if {
	_paths({"scaleTargetRef": {"kind": "Deployment"}}, {"target": {"behaviours": {"scale_target_group_optional": true}}}) == set()
}
