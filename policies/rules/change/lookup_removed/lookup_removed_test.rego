package lib.crdpolicy.rules.change.lookup_removed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.lookup_removed

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := lookup_removed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

test_a_short_name if {
	found := _messages({"names": {"shortNames": ["a", "b"]}}, {"names": {"shortNames": ["b", "c"]}})
	found == {`the short name "a" is removed, so kubectl no longer finds the objects by it`}
}

test_a_selectable_field if {
	selectable := {"versions": [changes_test.version("v1", {"selectableFields": [{"jsonPath": ".spec.tier"}]})]}
	count(_findings(selectable, {})) == 1
	_findings({}, selectable) == set()
}
