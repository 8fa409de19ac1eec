# METADATA
# title: The Job's successPolicy is invalid
# description: |
#   The policy is for indexed Jobs. Each of its rules has a count, a rising list of indexes such as `0,2-4`, or both, within
#   the Job's completions.
# custom:
#   effect: rejected
#   triggers: [batch.SuccessPolicy]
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
#           completionMode: Indexed
#           completions: 3
#           successPolicy:
#       -     rules: [{succeededIndexes: 1-3}]
#       +     rules: [{succeededIndexes: 0-2}]
package lib.crdpolicy.rules.workload.success_policy

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.jobs
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, job] in jobs.specs
	job.successPolicy
	not job.completionMode == "Indexed"
	finding := {
		"path": array.concat(path, ["successPolicy"]),
		"message": "a successPolicy needs an indexed Job",
		"fix": "set completionMode: Indexed",
	}
}

findings contains {"path": array.concat(path, ["rules"]), "message": "the policy may have 20 rules", "fix": "merge some"} if {
	some [path, policy] in visit.nodes["batch.SuccessPolicy"]
	count(policy.rules) > 20
}

findings contains finding if {
	some [_, job] in jobs.specs
	job.completionMode == "Indexed"
	some [path, rule] in visit.nodes["batch.SuccessPolicyRule"]
	finding := _rule_finding(path, rule, object.get(job, "completions", 1))
}

_rule_finding(path, rule, completions) := choice.finding(path, "the rule", set(), ["succeededIndexes", "succeededCount"]) if {
	rule == {}
} else := {
	"path": array.concat(path, ["succeededIndexes"]),
	"message": sprintf("%s is not a rising list of indexes below %v", [words.quote(rule.succeededIndexes), completions]),
	"fix": "write indexes and ranges in order, such as 0,2-4",
} if {
	rule.succeededIndexes != ""
	not _index_count(rule.succeededIndexes, completions)
} else := {
	"path": array.concat(path, ["succeededCount"]),
	"message": sprintf("succeededCount is above the %v indexes that can succeed", [available]),
	"fix": "lower it",
} if {
	available := _available(rule, completions)
	rule.succeededCount > available
}

_available(rule, completions) := _index_count(rule.succeededIndexes, completions) if {
	rule.succeededIndexes != ""
} else := completions

_index_count(text, completions) := sum([((max(range) - min(range)) + 1) | some range in ranges]) if {
	regex.match(`^\+?\d+(-\+?\d+)?(,\+?\d+(-\+?\d+)?)*$`, text)
	ranges := [[units.parse(end) | some end in split(item, "-")] | some item in split(text, ",")]
	ends := [end | some range in ranges; some end in range]
	ends == sort({end | some end in ends})
	max(ends) < completions
}
