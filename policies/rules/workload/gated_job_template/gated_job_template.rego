# METADATA
# title: A CronJob's jobs lose a field to a feature gate
# description: |
#   The server keeps the field in the CronJob, and then drops it from each Job that is made from it.
# custom:
#   effect: hazard
#   triggers: [batch.ScheduledJobSpec]
#   example:
#     target: k8s-1.20
#     diff: |2
#         apiVersion: batch/v1beta1
#         kind: CronJob
#         metadata: {name: backup}
#         spec:
#           schedule: "@daily"
#           jobTemplate:
#             spec:
#       -       ttlSecondsAfterFinished: 3600
#               template:
#                 spec:
#                   restartPolicy: Never
#                   containers: [{name: backup, image: busybox}]
package lib.crdpolicy.rules.workload.gated_job_template

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit

findings contains object.union(object.remove(dropped, ["silent"]), {"effect": "hazard"}) if {
	some [path, job] in visit.nodes["batch.ScheduledJobSpec"]
	some name, value in job
	field := host.target.types["batch.v1.JobSpec"].fields[name]
	field.gatedOff
	not values.unset(value, field)
	dropped := gates.dropped(array.concat(path, [name]), sprintf("%s from each Job", [name]), field.gatedOff)
}
