package lib.crdpolicy.rules.change.required_added_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.required_added

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := required_added.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_object(required, a) := {"type": "object", "required": required, "properties": {"a": object.union({"type": "integer"}, a)}}

test_required if _messages(_object([], {}), _object(["a"], {})) == {"x.a in v1 becomes required, so objects without it are refused"}

test_no_longer_required if _findings(_object(["a"], {}), _object([], {})) == set()

test_with_a_default if _findings(_object([], {}), _object(["a"], {"default": 0})) == set()

test_the_default_is_lost if {
	found := _messages(_object(["a"], {"default": 0}), _object(["a"], {}))
	found == {"x.a in v1 is required and loses its default, so objects without it are refused"}
}

test_below_a_new_field if _findings({"type": "object"}, {"type": "object", "properties": {"new": _object(["a"], {})}}) == set()
