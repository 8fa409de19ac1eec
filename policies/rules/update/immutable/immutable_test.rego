package lib.crdpolicy.rules.update.immutable_test

import data.lib.crdpolicy.rules.update.immutable

_found(asked) := [finding.message | some finding in found] if {
	found := immutable.findings with input as asked
}

_asked(method, stored, path) := {
	"object": {"apiVersion": "v1", "kind": "Box"},
	"target": {"tables": {"immutable_fields": [
		{"kind": "Box", "path": "spec", "except": ["items.*.colour"]},
		{"kind": "Box", "path": "lid", "while": "sealed"},
		{"kind": "Box", "path": "label", "once": true},
	]}},
	"facts": {"updates": [{"method": method, "stored": stored, "changes": [{"path": path, "old": 1, "new": 2}]}]},
}

test_a_frozen_field if startswith(_found(_asked("client", {}, ["spec", "size"]))[0], "spec.size changes from 1 to 2")

test_an_exception if _found(_asked("client", {}, ["spec", "items", 3, "colour"])) == []

test_a_condition if {
	_found(_asked("client", {"sealed": false}, ["lid"])) == []
	count(_found(_asked("client", {"sealed": true}, ["lid"]))) == 1
}

test_set_once if {
	_found(_asked("client", {}, ["label"])) == []
	count(_found(_asked("client", {"label": 1}, ["label"]))) == 1
}

test_the_other_method if startswith(_found(_asked("server", {}, ["spec"]))[0], "if it is applied server-side")
