package lib.crdpolicy.rules.api.not_yet_served_test

import data.lib.crdpolicy.rules.api.not_yet_served

_input(record) := {"object": {"apiVersion": "a/v2", "kind": "K"}, "target": {"apis": {"a/v2": {"K": record}}}}

test_names_the_release if {
	not_yet_served.findings == {{
		"path": ["apiVersion"], "message": "a/v2 K arrives in 1.21",
		"fix": "use a/v1, which this release serves", "since": "1.21",
	}}
		with input as _input({"state": "future", "since": "1.21", "replacement": "a/v1"})
}

test_a_served_api if not_yet_served.findings == set() with input as _input({"state": "served", "since": "1.21"})
