package lib.crdpolicy.rules.workload.success_policy_test

import data.lib.crdpolicy.rules.workload.success_policy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := success_policy.findings with visit.nodes as {
		"batch.JobSpec": {[[], {"completionMode": "Indexed", "completions": 5}]},
		"batch.SuccessPolicyRule": {[["rule"], value]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_past_the_last_index if {
	_findings({"succeededIndexes": "0-5"}) == {{
		"path": ["rule", "succeededIndexes"],
		"message": `"0-5" is not a rising list of indexes below 5`,
		"fix": "write indexes and ranges in order, such as 0,2-4",
	}}
}

test_falling if _paths({"succeededIndexes": "2,1"}) == {["rule", "succeededIndexes"]}

test_empty_rule if _paths({}) == {["rule"]}

test_count_above_the_list if _paths({"succeededIndexes": "0,2-3", "succeededCount": 4}) == {["rule", "succeededCount"]}

test_count_within_the_list if _findings({"succeededIndexes": "0,2-3", "succeededCount": 3}) == set()
