package lib.crdpolicy.rules.workload.indexed_job_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.indexed_job
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := indexed_job.findings with visit.nodes as {"batch.JobSpec": {[[], object.union({"completionMode": "Indexed"}, value)]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_no_completions if {
	_findings({"parallelism": 3}) == {{
		"path": ["completions"],
		"message": "an indexed Job needs completions",
		"fix": "set it",
	}}
		with host.object as {"kind": "Job"}
}

test_dotted_name if _paths({"completions": 3}) == {["metadata", "name"]} with host.object as {"metadata": {"name": "a.b"}}

test_not_indexed if _paths({"completionMode": "NonIndexed", "backoffLimitPerIndex": 0}) == {["backoffLimitPerIndex"]}

test_more_failures_than_indexes if {
	_paths({"completions": 3, "backoffLimitPerIndex": 0, "maxFailedIndexes": 4}) == {["maxFailedIndexes"]}
}

test_huge if _paths({"completions": 100001, "backoffLimitPerIndex": 0}) == {["maxFailedIndexes"]}

test_default_counts if _findings({}) == set() with host.object as {"kind": "Job", "metadata": {"name": "a"}}
