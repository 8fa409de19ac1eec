package lib.crdpolicy.rules.change.junctor_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.junctor

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := junctor.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_needs(names) := [{"required": [name]} | some name in names]

_object(more) := object.union({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}}}, more)

test_both_texts_are_shown if {
	found := _messages(_object({"anyOf": _needs(["a", "b"])}), _object({"anyOf": _needs(["a"])}))
	found == {concat("", [
		`x in v1 has {"anyOf":[{"required":["a"]}]} where it had {"anyOf":[{"required":["a"]},{"required":["b"]}]}`,
		", which may refuse objects that it took",
	])}
}

test_may_refuse_more if {
	every change in [
		[{"anyOf": _needs(["a", "b"])}, {"oneOf": _needs(["a", "b"])}],
		[{"oneOf": _needs(["a"])}, {"oneOf": _needs(["a", "b"])}],
		[{}, {"allOf": _needs(["a"])}],
		[{}, {"anyOf": [{"properties": {"a": {"maxLength": 3}}}]}],
		[{}, {"not": {"required": ["a"]}}],
		[{"not": {"required": ["a", "b"]}}, {"not": {"required": ["a"]}}],
	] {
		count(_findings(_object(change[0]), _object(change[1]))) == 1
	}
}

test_harmless if {
	every change in [
		[{"oneOf": _needs(["a", "b"])}, {"anyOf": _needs(["b", "a"])}],
		[{"oneOf": _needs(["a", "b"])}, {"oneOf": _needs(["b", "a"])}],
		[{"anyOf": _needs(["a"])}, {"anyOf": _needs(["a", "b"])}],
		[{"oneOf": _needs(["a", "b"])}, {"oneOf": _needs(["a", "b", "c"]), "properties": {"c": {"type": "string"}}}],
		[{"allOf": _needs(["a", "b"])}, {"allOf": _needs(["b"])}],
		[{"required": ["a"]}, {"allOf": _needs(["a"])}],
		[{"not": {"required": ["a"]}}, {"not": {"required": ["a", "b"]}}],
		[{"oneOf": _needs(["a", "b"])}, {}],
	] {
		_findings(_object(change[0]), _object(change[1])) == set()
	}
}

test_a_wider_alternative if {
	old := {"type": "integer", "anyOf": [{"maximum": 9}, {"minimum": 20}]}
	new := {"type": "integer", "anyOf": [{"maximum": 12}, {"minimum": 20}]}
	_findings(old, new) == set()
	count(_findings(new, old)) == 1
}

test_the_idiom_for_int_or_string if {
	new := {"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]}
	_findings({"x-kubernetes-int-or-string": true}, new) == set()
	_findings({"type": "string"}, new) == set()
}
