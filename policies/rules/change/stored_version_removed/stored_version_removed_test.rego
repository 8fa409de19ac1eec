package lib.crdpolicy.rules.change.stored_version_removed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.stored_version_removed

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := stored_version_removed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

test_renamed if {
	found := _messages({}, {"versions": [changes_test.version("v2", {})]})
	found == {"version v1 is removed while objects are stored in it, so the server refuses the update"}
}

test_kept_but_not_served if {
	_findings({}, {"versions": [changes_test.version("v1", {"served": false, "storage": false}), changes_test.version("v2", {})]}) == set()
}

test_an_earlier_storage_version if {
	change := object.union(changes_test.of_spec({}, {}), {"old": {"status": {"storedVersions": ["v0", "v1"]}}})
	found := stored_version_removed.findings with input as change
	count(found) == 1
}
