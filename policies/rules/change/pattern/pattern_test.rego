package lib.crdpolicy.rules.change.pattern_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.pattern

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := pattern.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_pattern(text) := {"type": "string", "pattern": text}

test_both_texts_are_shown if {
	_messages(_pattern("a+"), _pattern("^a+$")) == {"x in v1 changes its pattern from a+ to ^a+$, which may refuse values that it took"}
}

test_introduced if count(_findings({"type": "string"}, _pattern("a"))) == 1

test_dropped if _findings(_pattern("a"), {"type": "string"}) == set()

test_each_value_of_an_enum_is_tried if {
	_findings({"type": "string", "enum": ["a", "aa"]}, _pattern("^a+$")) == set()
	count(_findings({"type": "string", "enum": ["a", "b"]}, _pattern("^a+$"))) == 1
}

_compared(change) := {finding.message | some finding in found} if {
	facts := {"pattern_changes": [object.union({"old": "a", "new": "b"}, change)]}
	request := object.union(changes_test.of_field(_pattern("a"), _pattern("b")), {"facts": facts})
	found := pattern.findings with input as request
}

test_wider if _compared({"wider": true}) == set()

test_a_refused_string_is_shown if _compared({"refused": "a"}) == {`x in v1 changes its pattern from a to b, which no longer matches "a"`}
