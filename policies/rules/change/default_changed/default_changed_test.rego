package lib.crdpolicy.rules.change.default_changed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.default_changed

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := default_changed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_object(a, more) := object.union({"type": "object", "properties": {"a": object.union({"type": "integer"}, a)}}, more)

_severities(old, new) := [finding.severity | some finding in _findings(old, new)]

test_changed if {
	some finding in _findings(_object({"default": 1}, {}), _object({"default": 2}, {}))
	finding.severity == "warning"
	finding.message == "x.a in v1 changes its default from 1 to 2, so objects that leave it out mean something else"
}

test_added_or_removed if {
	_severities(_object({}, {}), _object({"default": 0}, {})) == ["warning"]
	_severities(_object({"default": 0}, {}), _object({}, {})) == ["warning"]
}

test_on_a_new_field if _findings({"type": "object"}, _object({"default": 1}, {})) == set()

test_on_a_field_that_had_to_be_set if _findings(_object({}, {"required": ["a"]}), _object({"default": 1}, {})) == set()

test_where_something_looks_at_the_field if {
	every more in [
		{"x-kubernetes-validations": [{"rule": "has(self.a) != has(self.b)"}]},
		{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
		{"maxProperties": 1, "properties": {"b": {"type": "integer"}}},
	] {
		_severities(_object({}, more), _object({"default": 1}, more)) == ["error"]
	}
}

test_a_rule_about_another_field if {
	more := {"x-kubernetes-validations": [{"rule": "self.ab > 0"}]}
	_severities(_object({}, more), _object({"default": 1}, more)) == ["warning"]
}

_keyed(properties) := {
	"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a"],
	"items": _object({"default": 1}, {"properties": properties}),
}

test_on_a_list_key if _severities(_keyed({}), _keyed({"a": {"default": 2}})) == ["error"]

test_on_a_namesake_below_a_list_key if {
	_severities(_keyed({"ref": _object({}, {})}), _keyed({"ref": _object({"default": 1}, {})})) == ["warning"]
}
