package lib.crdpolicy.rules.workload.job_selector_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.job_selector
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := job_selector.findings with visit.nodes as {family: {[[], node]} | some family, node in value}
		with host.object as {"metadata": {"name": "backup"}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_exported_selector if {
	value := {"batch.JobSpec": {"selector": {"matchLabels": {"controller-uid": "a"}}}}
	_findings(value) == {{
		"path": ["selector"],
		"message": "the server generates a Job's selector, and this one differs",
		"fix": "remove it, or set manualSelector: true",
	}}
}

test_other_name if {
	value := {"batch.JobSpec": {"template": {"metadata": {"labels": {"job-name": "a"}}}}}
	_paths(value) == {["template", "metadata", "labels", "job-name"]}
}

test_manual_without_a_selector if _paths({"batch.JobSpec": {"manualSelector": true}}) == {["selector"]}

test_manual_mismatch if {
	value := {"batch.JobSpec": {"manualSelector": true, "selector": {"matchLabels": {"a": "b"}}}}
	_paths(value) == {["selector"]}
}

test_cron_job if _paths({"batch.ScheduledJobSpec": {"manualSelector": false, "selector": {}}}) == {["selector"]}

test_own_name if {
	value := {"batch.JobSpec": {"selector": {"matchLabels": {"job-name": "backup"}}}}
	_findings(value) == set()
}

test_live_job if {
	value := {"batch.JobSpec": {"selector": {"matchLabels": {"controller-uid": "a"}}}}
	_findings(value) == set() with host.operation as "existing"
}
