# METADATA
# title: The CronJob's time zone is unknown
# description: |
#   A time zone is a name of the IANA database, in its exact case. Offsets, most abbreviations and `Local` are refused.
# custom:
#   effect: rejected
#   triggers: [batch.CronJobSpec.timeZone, 'batch.CronJobSpec.schedule~TZ=']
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
#           schedule: "0 3 * * *"
#       -   timeZone: Berlin
#       +   timeZone: Europe/Berlin
package lib.crdpolicy.rules.workload.time_zone

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, zone] in _zones
	not _known(zone)
	finding := {"path": path, "message": sprintf("%s is not a time zone", [words.quote(zone)]), "fix": _fix(zone)}
}

_zones contains [array.concat(path, ["timeZone"]), spec.timeZone] if some [path, spec] in visit.nodes["batch.CronJobSpec"]

_zones contains [array.concat(path, ["schedule"]), zone] if {
	host.target.behaviours.zone_in_schedule
	some [path, spec] in visit.nodes["batch.CronJobSpec"]
	[[_, zone]] := regex.find_all_string_submatch_n(`^(?:CRON_)?TZ=(\S+)`, spec.schedule, 1)
	zone != "Local"
}

_known(zone) if {
	[[_, area, place]] := regex.find_all_string_submatch_n(`^(?:(.+)/)?([^/]+)$`, zone, 1)
	place in split(host.target.tables.time_zones[area], " ")
}

_fix(zone) := sprintf("write %s", [meant]) if {
	city := lower(replace(regex.replace(zone, `.*/`, ""), " ", "_"))
	meant := max({trim_prefix(concat("/", [area, place]), "/") |
		some area, places in host.target.tables.time_zones
		some place in split(places, " ")
		lower(place) == city
	})
} else := "use a name of the IANA database, such as Etc/UTC or America/New_York"
