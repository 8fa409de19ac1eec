package lib.crdpolicy.rules.update.merge_test

import data.lib.crdpolicy.rules.update.merge

_found(asked) := [finding.message | some finding in found] if {
	found := merge.findings with input as asked
}

_asked(update) := {"facts": {"updates": [object.union({"method": "client"}, update)]}}

test_a_fault if contains(_found(_asked({"faults": [{"path": ["spec"], "message": "both are set"}]}))[0], "both are set")

test_a_failure if contains(_found(_asked({"failure": "order"}))[0], "one key")

test_neither if _found(_asked({"faults": []})) == []

test_a_suspended_job_needs_the_servers_labels if {
	stored := {"kind": "Job", "spec": {"suspend": true}}
	contains(_found(_asked({"stored": stored, "result": {"spec": {"template": {}}}}))[0], "labels")
	kept := {"spec": {"template": {"metadata": {"labels": {"job-name": "a"}}}}}
	_found(_asked({"stored": stored, "result": kept})) == []
}
