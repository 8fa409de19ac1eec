package lib.crdpolicy.rules.change.immutable_field_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.immutable_field

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := immutable_field.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

test_scope if {
	found := _messages({"scope": "Namespaced"}, {"scope": "Cluster"})
	found == {`spec.scope changes from "Namespaced" to "Cluster", so the server refuses the update`}
}

test_kind if count(_findings({"names": {"kind": "A"}}, {"names": {"kind": "B"}})) == 1

test_the_default_scope_spelled_out if _findings({}, {"scope": "Namespaced"}) == set()
