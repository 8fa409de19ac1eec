package lib.crdpolicy.rules.change.pruning_added_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.pruning_added

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := pruning_added.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_open := {"type": "object", "x-kubernetes-preserve-unknown-fields": true}

_map := {"type": "object", "additionalProperties": {"type": "string"}}

test_no_longer_preserved if {
	_messages(_open, {"type": "object"}) == {"x in v1 no longer keeps unknown fields, so existing objects lose them"}
}

test_newly_preserved if _findings({"type": "object"}, _open) == set()

test_no_longer_a_map if count(_findings(_map, {"type": "object", "properties": {"a": {"type": "string"}}})) == 1

test_a_map_that_becomes_free_form if _findings(_map, _open) == set()

test_closed if {
	some finding in _findings(_open, {"type": "object", "additionalProperties": false})
	finding.effect == "hazard"
}

test_moving_to_v1_is_told_once if {
	schema := {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object"}}}}
	change := object.union(changes_test.of_spec({}, {"versions": [changes_test.version("v1", {"schema": schema})]}), {"old": {
		"apiVersion": "apiextensions.k8s.io/v1beta1",
		"spec": {"version": "v1", "versions": null, "validation": schema, "preserveUnknownFields": true},
	}})
	found := pruning_added.findings with input as change
	{finding.message | some finding in found} == {"the object in v1 no longer keeps unknown fields, so existing objects lose them"}
}
