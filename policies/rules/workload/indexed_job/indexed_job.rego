# METADATA
# title: The settings of an indexed Job are incomplete or too large
# description: |
#   An indexed Job needs `completions`, and a name that leaves room for the index in a host name. The limits for each index
#   apply to such Jobs only.
# custom:
#   effect: rejected
#   triggers:
#   - 'batch.JobSpec.completionMode~^Indexed$'
#   - batch.JobSpec.backoffLimitPerIndex
#   - batch.JobSpec.maxFailedIndexes
#   - 'batch.ScheduledJobSpec.completionMode~^Indexed$'
#   - batch.ScheduledJobSpec.backoffLimitPerIndex
#   - batch.ScheduledJobSpec.maxFailedIndexes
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
#           parallelism: 3
#           completionMode: Indexed
#       +   completions: 3
package lib.crdpolicy.rules.workload.indexed_job

import data.lib.crdpolicy.host
import data.lib.crdpolicy.jobs
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(path, "completions", "an indexed Job needs completions", "set it") if {
	some [path, job] in jobs.specs
	job.completionMode == "Indexed"
	not _completions(job)
}

findings contains _finding(["metadata"], "name", message, "use at most 63 lower-case letters, digits and hyphens for the two") if {
	some [_, job] in visit.nodes["batch.JobSpec"]
	job.completionMode == "Indexed"
	_completions(job) > 0
	hostname := sprintf("%s-%v", [host.object.metadata.name, _completions(job) - 1])
	not regex.match(`^[^.]{0,63}$`, hostname)
	message := sprintf("the name and the last index make %s, which is no host name", [words.quote(hostname)])
}

findings contains _finding(path, "backoffLimitPerIndex", "backoffLimitPerIndex needs an indexed Job", "set completionMode: Indexed") if {
	some [path, job] in jobs.specs
	job.backoffLimitPerIndex
	not job.completionMode == "Indexed"
}

findings contains _finding(path, "maxFailedIndexes", "maxFailedIndexes needs backoffLimitPerIndex", "set that too, or remove this") if {
	some [path, job] in jobs.specs
	job.maxFailedIndexes
	not job.backoffLimitPerIndex
}

findings contains _finding(path, "maxFailedIndexes", "so many completions need maxFailedIndexes", "set it to 10000 or less") if {
	some [path, job] in jobs.specs
	_is_huge(job)
	not job.maxFailedIndexes
}

findings contains _finding(path, field, sprintf("%s may be at most %v in this Job", [field, limit]), "lower it") if {
	some [path, job] in jobs.specs
	job.completionMode == "Indexed"
	some field, limit in _limits(job)
	job[field] > limit
}

# A Job, but not a CronJob's, gets one completion if it states neither count.
_completions(job) := given if {
	given := job.completions
} else := 1 if {
	host.object.kind == "Job"
	not job.parallelism
}

_is_huge(job) if {
	job.backoffLimitPerIndex
	job.completions > 100000
}

_limits(job) := {"parallelism": 10000, "maxFailedIndexes": 10000} if {
	_is_huge(job)
} else := {"parallelism": 100000, "maxFailedIndexes": min([100000, _completions(job)])}

_finding(path, field, message, fix) := {"path": array.concat(path, [field]), "message": message, "fix": fix}
