package lib.crdpolicy.rules.change.unique_items_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.unique_items

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := unique_items.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_list(type) := {"type": "array", "x-kubernetes-list-type": type}

_map(keys) := object.union(_list("map"), {"x-kubernetes-list-map-keys": keys})

test_a_set if _messages({"type": "array"}, _list("set")) == {"the items of x in v1 must now all differ, so lists that it took are refused"}

test_a_key_is_lost if {
	_messages(_map(["a", "b"]), _map(["a"])) == {"the items of x in v1 must now differ in a, so lists that it took are refused"}
}

test_a_set_becomes_a_map if count(_findings(_list("set"), _map(["a"]))) == 1

test_harmless if {
	_findings(_map(["a"]), _map(["b", "a"])) == set()
	_findings(_list("set"), _list("atomic")) == set()
	_findings({"type": "array"}, _list("atomic")) == set()
	_findings(_map(["a"]), _list("set")) == set()
}
