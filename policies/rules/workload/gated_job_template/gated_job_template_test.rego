package lib.crdpolicy.rules.workload.gated_job_template_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.gated_job_template
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := gated_job_template.findings with visit.nodes as {"batch.ScheduledJobSpec": {[[], value]}}
		with host.target as {"title": "Kubernetes 1.21", "types": {"batch.v1.JobSpec": {"fields": _fields}}}
}

_fields := {"suspend": {"gatedOff": "SuspendJob"}, "parallelism": {}}

test_gated if {
	_findings({"suspend": true}) == {{
		"path": ["suspend"],
		"message": "Kubernetes 1.21 silently drops suspend from each Job: the gate SuspendJob is off",
		"fix": "remove it, or pass --feature-gates SuspendJob=true if the cluster has the gate on",
		"effect": "hazard",
	}}
}

test_zero_value if _findings({"suspend": false, "parallelism": 1}) == set()
