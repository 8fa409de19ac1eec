package lib.crdpolicy.rules.change.format_added_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.format_added

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := format_added.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_format(name) := {"type": "string", "format": name}

test_introduced if {
	_messages({"type": "string"}, _format("date-time")) == {"x in v1 gains the format date-time, so other values are refused"}
}

test_changed if {
	_messages(_format("uuid"), _format("uuid4")) == {"x in v1 changes its format from uuid to uuid4, so other values are refused"}
}

test_wider_or_not_enforced if {
	_findings(_format("uuid4"), _format("uuid")) == set()
	_findings({"type": "string"}, _format("colour")) == set()
}
