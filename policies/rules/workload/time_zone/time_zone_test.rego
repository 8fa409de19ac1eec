package lib.crdpolicy.rules.workload.time_zone_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.time_zone
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := time_zone.findings with visit.nodes as {"batch.CronJobSpec": {[[], value]}}
		with host.target as {"behaviours": {"zone_in_schedule": true}, "tables": {"time_zones": {"": "UTC", "Europe": "Berlin Paris"}}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_city_alone if {
	_findings({"timeZone": "berlin"}) == {{
		"path": ["timeZone"],
		"message": `"berlin" is not a time zone`,
		"fix": "write Europe/Berlin",
	}}
}

test_empty if _paths({"timeZone": ""}) == {["timeZone"]}

test_in_the_schedule if _paths({"schedule": "TZ=Mars/Base @daily"}) == {["schedule"]}

test_known if _findings({"timeZone": "Europe/Paris", "schedule": "TZ=UTC @daily"}) == set()
