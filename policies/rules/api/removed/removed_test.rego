package lib.crdpolicy.rules.api.removed_test

import data.lib.crdpolicy.rules.api.removed

_input(record) := {"object": {"apiVersion": "a/v1", "kind": "K"}, "target": {"apis": {"a/v1": {"K": record}}}}

test_names_the_release_and_the_replacement if {
	record := {"state": "removed", "removed": "1.22", "until": "1.21", "replacement": "a/v2"}
	removed.findings == {{
		"path": ["apiVersion"], "message": "a/v1 K was removed in 1.22; use a/v2",
		"fix": "move the object to a/v2", "mend": "move-api", "until": "1.21",
	}}
		with input as _input(record)
}

test_gives_advice_where_nothing_replaces_it if {
	some finding in removed.findings with input as _input({"state": "removed", "removed": "1.25", "advice": "use labels"})
	finding.fix == "use labels"
}

test_a_served_api if removed.findings == set() with input as _input({"state": "served", "removed": "1.22"})
