package lib.crdpolicy.rules.workload.schedule_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.schedule
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := schedule.findings with visit.nodes as {"batch.CronJobSpec": {[[], value]}}
}

_target(shown) := {
	"title": "Kubernetes",
	"behaviours": {"zone_in_schedule": shown},
	"spans": {"zone_in_schedule": {"since": "1.22", "until": "1.28"}},
}

_effects(spec, shown) := [object.get(finding, "effect", "rejected") | some finding in found] if {
	found := _findings(spec) with host.target as _target(shown)
}

test_prefix_is_refused if _effects({"schedule": "TZ=UTC @daily"}, false) == ["rejected"]

test_prefix_is_on_its_way_out if _effects({"schedule": "CRON_TZ=UTC 0 3 * * *"}, true) == ["deprecated"]

test_prefix_beside_the_field if _effects({"schedule": "TZ=UTC @daily", "timeZone": "UTC"}, true) == ["rejected"]

test_weekday_seven if {
	_findings({"schedule": "0 3 * * 7"}) == {{
		"path": ["schedule"],
		"message": `the schedule "0 3 * * 7" is not valid: the day of the week "7" is not a value or rising range from 0 to 6`,
		"fix": `write minute, hour, day, month and weekday, such as "0 3 * * 1-5"`,
	}}
}

test_valid if _findings({"schedule": "0 3 * * 0"}) == set()
