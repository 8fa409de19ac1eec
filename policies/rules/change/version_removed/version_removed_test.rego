package lib.crdpolicy.rules.change.version_removed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.version_removed

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := version_removed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_with(more) := {"versions": [changes_test.version("v1", {}), changes_test.version("v2", object.union({"storage": false}, more))]}

test_removed if _messages(_with({}), {}) == {"version v2 is no longer served, so clients and manifests that use it fail"}

test_switched_off if {
	some finding in _findings(_with({}), _with({"served": false}))
	finding.path == ["spec", "versions", 1, "served"]
}

test_added_or_never_served if {
	_findings({}, _with({})) == set()
	_findings(_with({"served": false}), {}) == set()
}

test_a_stored_version_has_its_own_rule if _findings({}, {"versions": [changes_test.version("v2", {})]}) == set()
