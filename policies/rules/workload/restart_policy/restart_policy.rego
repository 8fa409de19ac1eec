# METADATA
# title: The pods' lifetime does not suit the workload
# description: |
#   The pods of a Job end, so their `restartPolicy` is Never or OnFailure, and must be stated. Those of other workloads run
#   for good: they restart Always, and have no `activeDeadlineSeconds`.
# custom:
#   effect: rejected
#   triggers:
#   - 'core.PodSpec.restartPolicy~^(Never|OnFailure)$'
#   - core.PodSpec.activeDeadlineSeconds
#   - apps.StatefulSetTemplate
#   - batch.JobSpec
#   - batch.ScheduledJobSpec
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: batch/v1
#         kind: Job
#         metadata: {name: backup}
#         spec:
#           template:
#             spec:
#       +       restartPolicy: Never
#               containers: [{name: backup, image: busybox}]
package lib.crdpolicy.rules.workload.restart_policy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.jobs
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, job] in jobs.specs
	object.get(job.template.spec, "restartPolicy", "") in {"", "Always"}
	finding := {
		"path": array.concat(path, ["template", "spec", "restartPolicy"]),
		"message": "the pods of a Job cannot restart Always, which is the default",
		"fix": "set restartPolicy to Never or OnFailure",
	}
}

findings contains finding if {
	some [path, template] in _lasting
	_ends(template.spec.restartPolicy)
	finding := {
		"path": array.concat(path, ["spec", "restartPolicy"]),
		"message": sprintf("the pods of a %s must restart Always", [host.object.kind]),
		"fix": "remove restartPolicy, or use a Job",
	}
}

findings contains finding if {
	some [path, template] in _lasting
	template.spec.activeDeadlineSeconds
	finding := {
		"path": array.concat(path, ["spec", "activeDeadlineSeconds"]),
		"message": sprintf("the pods of a %s take no activeDeadlineSeconds", [host.object.kind]),
		"fix": "remove it, or use a Job",
	}
}

_ends(policy) if policy in {"Never", "OnFailure"}

# No other check sees the spec of an older StatefulSet.
_ends(policy) if {
	visit.nodes["apps.StatefulSetTemplate"]
	not policy in {"", "Always", null}
}

_lasting := pods.templates if {
	host.object.kind in {"DaemonSet", "Deployment", "DeploymentConfig", "ReplicaSet", "ReplicationController", "StatefulSet"}
}
