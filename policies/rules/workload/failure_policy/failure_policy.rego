# METADATA
# title: The Job's podFailurePolicy is invalid
# description: |
#   The policy needs pods that never restart, and that are replaced only once they have failed. Each of its rules tests
#   either exit codes, listed in rising order, or pod conditions.
# custom:
#   effect: rejected
#   triggers: [batch.PodFailurePolicy]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: batch/v1
#         kind: Job
#         metadata: {name: backup}
#         spec:
#           template:
#             spec:
#               restartPolicy: Never
#               containers: [{name: backup, image: busybox}]
#           podFailurePolicy:
#             rules:
#             - action: FailJob
#       -       onExitCodes: {operator: In, values: [42, 1]}
#       +       onExitCodes: {operator: In, values: [1, 42]}
package lib.crdpolicy.rules.workload.failure_policy

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.host
import data.lib.crdpolicy.jobs
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(path, ["template", "spec", "restartPolicy"], "podFailurePolicy needs pods that never restart", "use Never") if {
	some [path, job] in jobs.specs
	job.podFailurePolicy
	job.template.spec.restartPolicy == "OnFailure"
}

findings contains _finding(path, ["podReplacementPolicy"], "a podFailurePolicy waits until a pod has failed", "use Failed") if {
	some [path, job] in jobs.specs
	job.podFailurePolicy
	job.podReplacementPolicy == "TerminatingOrFailed"
}

findings contains _finding(path, ["rules"], "the policy may have 20 rules", "merge some") if {
	some [path, policy] in visit.nodes["batch.PodFailurePolicy"]
	count(policy.rules) > 20
}

findings contains choice.finding(path, "the rule", choice.given(rule, options), options) if {
	some [path, rule] in visit.nodes["batch.PodFailurePolicyRule"]
	options := ["onExitCodes", "onPodConditions"]
}

findings contains _finding(path, ["action"], "FailIndex needs backoffLimitPerIndex", "set that, or use another action") if {
	host.target.gates.JobBackoffLimitPerIndex
	some [_, job] in jobs.specs
	not job.backoffLimitPerIndex
	some [path, rule] in visit.nodes["batch.PodFailurePolicyRule"]
	rule.action == "FailIndex"
}

findings contains _finding(path, ["containerName"], message, "name one of its containers, or remove this") if {
	some [_, job] in jobs.specs
	some [path, test] in visit.nodes["batch.PodFailurePolicyOnExitCodesRequirement"]
	not test.containerName in pods.container_names(job.template.spec)
	message := sprintf("the pod has no container named %s", [words.quote(test.containerName)])
}

findings contains _finding(path, ["values"], message, fix) if {
	some [path, test] in visit.nodes["batch.PodFailurePolicyOnExitCodesRequirement"]
	[message, fix] := _codes_fault(test)
}

findings contains _finding(path, ["status"], "in a CronJob, status has no default before 1.34", `set it to "True"`) if {
	host.object.kind == "CronJob"
	not host.target.behaviours.condition_status_defaults_in_cron_jobs
	some [path, pattern] in visit.nodes["batch.PodFailurePolicyOnPodConditionsPattern"]
	object.get(pattern, "status", "") == ""
}

_codes_fault(test) := ["the operator In cannot test for 0, which is no failure", "remove the 0"] if {
	test.operator == "In"
	0 in test.values
} else := ["the exit codes must rise, without repeats", "sort them"] if {
	test.values != sort({code | some code in test.values})
} else := ["a rule may list 255 exit codes", "use NotIn"] if {
	count(test.values) > 255
}

_finding(path, below, message, fix) := {"path": array.concat(path, below), "message": message, "fix": fix}
