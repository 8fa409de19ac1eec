package lib.crdpolicy.rules.api.deprecated_test

import data.lib.crdpolicy.rules.api.deprecated

_input(record) := {"object": {"apiVersion": "a/v1", "kind": "K"}, "target": {"apis": {"a/v1": {"K": record}}}}

test_names_both_releases if {
	record := {"state": "served", "deprecated": "1.19", "removed": "1.22", "replacement": "a/v2"}
	deprecated.findings == {{
		"path": ["apiVersion"], "message": "a/v1 K is deprecated since 1.19 and removed in 1.22; use a/v2",
		"fix": "move the object to a/v2", "mend": "move-api",
	}}
		with input as _input(record)
}

test_a_current_api if deprecated.findings == set() with input as _input({"state": "served"})

test_a_removed_api if deprecated.findings == set() with input as _input({"state": "removed", "deprecated": "1.19"})
