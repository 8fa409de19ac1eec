package lib.crdpolicy.rules.workload.progress_deadline_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.progress_deadline
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := progress_deadline.findings with visit.nodes as {"apps.DeploymentSpec": {[[], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_default_deadline if {
	_findings({"minReadySeconds": 600}) == {{
		"path": ["progressDeadlineSeconds"],
		"message": "progressDeadlineSeconds is 600, but must be greater than minReadySeconds, which is 600",
		"fix": "raise it",
	}}
		with host.object as {"apiVersion": "apps/v1"}
}

test_zero if _paths({"progressDeadlineSeconds": 0}) == {["progressDeadlineSeconds"]}

test_old_version_has_no_default if {
	_findings({"minReadySeconds": 600}) == set() with host.object as {"apiVersion": "extensions/v1beta1"}
}
