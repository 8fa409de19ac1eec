# METADATA
# title: A Job brings the selector or labels that the server generates
# description: |
#   The server gives each Job a selector and labels of its own, so those of a Job exported with `kubectl get` no longer fit.
#   With `manualSelector` the selector is yours, and must match the template. A CronJob takes neither.
# custom:
#   effect: rejected
#   triggers: [batch.JobSpec, batch.ScheduledJobSpec.selector, batch.ScheduledJobSpec.manualSelector]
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
#       -   selector:
#       -     matchLabels: {controller-uid: 6f1c0a52-3f4e-4c1b-9d57-0b8f6a2e7c41}
package lib.crdpolicy.rules.workload.job_selector

import data.lib.crdpolicy.host
import data.lib.crdpolicy.labels
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, job] in visit.nodes["batch.ScheduledJobSpec"]
	some field in ["selector", "manualSelector"]
	job[field]
	finding := {"path": array.concat(path, [field]), "message": sprintf("a CronJob's jobs take no %s", [field]), "fix": "remove it"}
}

findings contains object.union(_manual_fault(job), {"path": array.concat(path, ["selector"])}) if {
	some [path, job] in visit.nodes["batch.JobSpec"]
	job.manualSelector
}

findings contains finding if {
	some [path, job] in _automatic
	labels.unmet(job.selector, _generated) | labels.unmet(job.selector, object.union(_template_labels(job), _generated)) != set()
	finding := {
		"path": array.concat(path, ["selector"]),
		"message": "the server generates a Job's selector, and this one differs",
		"fix": "remove it, or set manualSelector: true",
	}
}

findings contains finding if {
	some [path, job] in _automatic
	some key, value in job.template.metadata.labels
	_generated[key] != value
	finding := {
		"path": array.concat(path, ["template", "metadata", "labels", key]),
		"message": sprintf("the server sets the label %s to the Job's own name or uid, and this one differs", [key]),
		"fix": "remove it",
	}
}

_automatic contains [path, job] if {
	host.operation != "existing"
	some [path, job] in visit.nodes["batch.JobSpec"]
	not job.manualSelector
}

# The texts in brackets stand for values that no manifest can know.
_generated[concat("", [prefix, key])] := value if {
	some prefix in _prefixes
	some key, value in {"controller-uid": "(uid)", "job-name": object.get(host.object, ["metadata", "name"], "(name)")}
}

_prefixes := ["", "batch.kubernetes.io/"] if {
	host.target.behaviours.prefixed_job_labels
} else := [""]

_template_labels(job) := object.get(job, ["template", "metadata", "labels"], {})

_manual_fault(job) := {"message": "manualSelector needs a selector", "fix": "add one, or remove manualSelector"} if {
	not job.selector
} else := {
	"message": sprintf("the selector asks for %s, which the template's labels do not match", [words.all_of(unmet)]),
	"fix": "change the selector, or the labels",
} if {
	unmet := labels.unmet(job.selector, _template_labels(job))
	unmet != set()
}
