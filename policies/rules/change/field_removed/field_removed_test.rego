package lib.crdpolicy.rules.change.field_removed_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.field_removed

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := field_removed.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_two := {"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}}}

_one := {"type": "object", "properties": {"a": {"type": "string"}}}

test_removed if {
	_findings(_two, _one) == {{
		"path": array.concat(changes_test.field_path, ["properties", "b"]),
		"message": "x.b in v1 is removed, so existing objects lose it",
		"fix": "keep the field and mark it deprecated, or remove it in a new version only",
	}}
}

test_added if _findings(_one, _two) == set()

test_within_a_list if {
	found := _messages({"type": "array", "items": _two}, {"type": "array", "items": _one})
	found == {"x[*].b in v1 is removed, so existing objects lose it"}
}

test_kept_as_an_unknown_field if _findings(_two, object.union(_one, {"x-kubernetes-preserve-unknown-fields": true})) == set()

test_kept_as_a_map_entry if _findings(_two, {"type": "object", "additionalProperties": {"type": "string"}}) == set()

test_a_resource_that_is_no_longer_embedded if {
	count(_findings(object.union(_one, {"x-kubernetes-embedded-resource": true}), _one)) == 3
}
