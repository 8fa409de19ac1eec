# METADATA
# title: The CronJob's schedule does not parse
# description: |
#   A schedule has five fields, or is a macro such as `@daily`. Sunday is 0, not 7, and ranges do not wrap. A `TZ=` or
#   `CRON_TZ=` prefix works only from 1.22 to 1.28, and never beside `timeZone`.
# custom:
#   effect: rejected
#   triggers: [batch.CronJobSpec.schedule]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: batch/v1
#         kind: CronJob
#         metadata: {name: backup}
#         spec:
#           jobTemplate:
#             spec:
#               template:
#                 spec:
#                   restartPolicy: Never
#                   containers: [{name: backup, image: busybox}]
#       -   schedule: "0 3 * * 7"
#       +   schedule: "0 3 * * 0"
package lib.crdpolicy.rules.workload.schedule

import data.lib.crdpolicy.cron
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union(_fault(spec), {"path": array.concat(path, ["schedule"])}) if {
	some [path, spec] in visit.nodes["batch.CronJobSpec"]
	spec.schedule != ""
}

_prefix := `^(CRON_)?TZ=\S* *`

_fault(spec) := object.union(words.span(host.target.spans.zone_in_schedule), {
	"message": sprintf("%s takes no time zone in the schedule", [host.target.title]),
	"fix": _use_the_field,
}) if {
	regex.match(_prefix, spec.schedule)
	not host.target.behaviours.zone_in_schedule
} else := {"message": "the schedule names a time zone, and so does timeZone", "fix": "remove the prefix"} if {
	regex.match(_prefix, spec.schedule)
	spec.timeZone
} else := {
	"message": sprintf("the schedule %s is not valid: %s", [words.quote(spec.schedule), fault]),
	"fix": `write minute, hour, day, month and weekday, such as "0 3 * * 1-5"`,
} if {
	fault := cron.fault(regex.replace(spec.schedule, _prefix, ""))
} else := {
	"effect": "deprecated",
	"message": sprintf("a time zone in the schedule is refused after %s", [host.target.spans.zone_in_schedule.until]),
	"fix": _use_the_field,
} if {
	regex.match(_prefix, spec.schedule)
}

_use_the_field := "remove the prefix; from 1.25, set timeZone"
