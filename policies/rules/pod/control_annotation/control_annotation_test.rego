package lib.crdpolicy.rules.pod.control_annotation_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.control_annotation
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := control_annotation.findings with visit.nodes as {"core.Pod": {[[], {"metadata": {"annotations": value}}]}}
		with host.target as {"gates": {"PodDeletionCost": true}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_plus_sign if {
	_findings({"controller.kubernetes.io/pod-deletion-cost": "+1"}) == {{
		"path": ["metadata", "annotations", "controller.kubernetes.io/pod-deletion-cost"],
		"message": `the deletion cost "+1" is not a 32-bit integer`,
		"fix": "write a whole number, without a plus sign or leading zeros",
	}}
}

test_mirror_without_a_node if {
	_paths({"kubernetes.io/config.mirror": "a"}) == {["metadata", "annotations", "kubernetes.io/config.mirror"]}
}

test_not_json if {
	value := {"scheduler.alpha.kubernetes.io/tolerations": "a"}
	_paths(value) == {["metadata", "annotations", "scheduler.alpha.kubernetes.io/tolerations"]}
}

test_valid if {
	value := {"controller.kubernetes.io/pod-deletion-cost": "-01", "scheduler.alpha.kubernetes.io/tolerations": "[{}]"}
	_findings(value) == set()
}
