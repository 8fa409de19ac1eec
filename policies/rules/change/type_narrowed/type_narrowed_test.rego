package lib.crdpolicy.rules.change.type_narrowed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.type_narrowed

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := type_narrowed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_either := {"x-kubernetes-int-or-string": true}

_open := {"type": "object", "x-kubernetes-preserve-unknown-fields": true}

test_narrower if {
	_messages({"type": "number"}, {"type": "integer"}) == {"x in v1 must now be of type integer, where it could be of type number"}
	_messages(_either, {"type": "string"}) == {"x in v1 must now be of type string, where it could be an integer or a string"}
	count(_findings({"type": "number"}, _either)) == 1
}

test_wider if {
	_findings({"type": "integer"}, {"type": "number"}) == set()
	_findings({"type": "string"}, _either) == set()
	_findings({"anyOf": [{"type": "integer"}, {"type": "string"}]}, _either) == set()
	_findings({"type": "string"}, {"x-kubernetes-preserve-unknown-fields": true}) == set()
}

test_a_field_declared_among_unknown_ones if {
	found := _messages(_open, object.union(_open, {"properties": {"a": {"type": "integer"}}}))
	found == {"x.a in v1 must now be of type integer, where it could be anything"}
}

test_fields_that_become_entries_of_a_map if {
	old := {"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "integer"}}}
	found := _messages(old, {"type": "object", "additionalProperties": {"type": "string"}})
	found == {"x.b in v1 must now be of type string, where it could be of type integer"}
}

test_nullable if {
	count(_findings({"type": "string", "nullable": true}, {"type": "string", "nullable": false})) == 1
	_findings({"type": "string"}, {"type": "string", "nullable": true}) == set()
}

test_embedded if {
	embedded := object.union(_open, {"x-kubernetes-embedded-resource": true})
	count(_findings(_open, embedded)) == 1
	_findings(embedded, _open) == set()
}
