package lib.crdpolicy.rules.change.enum_narrowed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.enum_narrowed

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := enum_narrowed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_enum(values) := {"type": "string", "enum": values}

test_a_value_removed if _messages(_enum(["a", "b", "c"]), _enum(["b"])) == {`x in v1 loses "a" and "c" from its enum`}

test_introduced if _messages({"type": "string"}, _enum(["a"])) == {`x in v1 gains the enum ["a"]`}

test_added_reordered_or_dropped if {
	_findings(_enum(["a", "b"]), _enum(["c", "b", "a"])) == set()
	_findings(_enum(["a"]), {"type": "string"}) == set()
}

test_an_enum_that_spells_out_a_range if {
	range := {"type": "integer", "minimum": 1, "maximum": 3}
	_findings(range, {"type": "integer", "enum": [1, 2, 3]}) == set()
	count(_findings(range, {"type": "integer", "enum": [1, 3]})) == 1
}
