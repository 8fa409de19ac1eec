package lib.crdpolicy.rules.workload.failure_policy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.failure_policy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := failure_policy.findings with visit.nodes as {concat(".", ["batch", type]): {[["here"], node]} | some type, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_unsorted_codes if {
	_findings({"PodFailurePolicyOnExitCodesRequirement": {"values": [2, 1]}}) == {{
		"path": ["here", "values"],
		"message": "the exit codes must rise, without repeats",
		"fix": "sort them",
	}}
}

test_success_code if {
	value := {"PodFailurePolicyOnExitCodesRequirement": {"operator": "In", "values": [0]}}
	_paths(value) == {["here", "values"]}
}

test_restarting_pods if {
	value := {"JobSpec": {"podFailurePolicy": {}, "template": {"spec": {"restartPolicy": "OnFailure"}}}}
	_paths(value) == {["here", "template", "spec", "restartPolicy"]}
}

test_early_replacement if {
	value := {"JobSpec": {"podFailurePolicy": {}, "podReplacementPolicy": "TerminatingOrFailed"}}
	_paths(value) == {["here", "podReplacementPolicy"]}
}

test_no_test if _paths({"PodFailurePolicyRule": {"onPodConditions": []}}) == {["here"]}

test_index_without_a_limit if {
	value := {"JobSpec": {}, "PodFailurePolicyRule": {"action": "FailIndex", "onExitCodes": {}}}
	_paths(value) == {["here", "action"]} with host.target as {"gates": {"JobBackoffLimitPerIndex": true}}
}

test_unknown_container if {
	value := {"JobSpec": {"template": {"spec": {}}}, "PodFailurePolicyOnExitCodesRequirement": {"containerName": "a"}}
	_paths(value) == {["here", "containerName"]}
}

test_no_status_in_a_cron_job if {
	_paths({"PodFailurePolicyOnPodConditionsPattern": {}}) == {["here", "status"]} with host.object as {"kind": "CronJob"}
}

test_valid if {
	value := {"PodFailurePolicyOnExitCodesRequirement": {"operator": "NotIn", "values": [0, 1]}}
	_findings(value) == set()
}
