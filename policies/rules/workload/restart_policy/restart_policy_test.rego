package lib.crdpolicy.rules.workload.restart_policy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.restart_policy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := restart_policy.findings with visit.nodes as {family: {[[], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_job_default if {
	_findings({"batch.JobSpec": {"template": {"spec": {}}}}) == {{
		"path": ["template", "spec", "restartPolicy"],
		"message": "the pods of a Job cannot restart Always, which is the default",
		"fix": "set restartPolicy to Never or OnFailure",
	}}
}

test_deployment_that_ends if {
	value := {"core.PodTemplateSpec": {"spec": {"restartPolicy": "Never", "activeDeadlineSeconds": 5}}}
	_paths(value) == {["spec", "restartPolicy"], ["spec", "activeDeadlineSeconds"]}
		with host.object as {"kind": "Deployment"}
}

test_job_that_ends if {
	_findings({"core.PodTemplateSpec": {"spec": {"restartPolicy": "Never"}}}) == set() with host.object as {"kind": "Job"}
}
