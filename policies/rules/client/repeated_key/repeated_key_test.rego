package lib.crdpolicy.rules.client.repeated_key_test

import data.lib.crdpolicy.rules.client.repeated_key

_found(asked) := [finding.message | some finding in found] if {
	found := repeated_key.findings with input as asked
}

_asked(method, more) := {"method": method, "facts": {"repeats": [object.union({"path": [], "keys": "name"}, more)]}}

test_a_repeat if contains(_found(_asked("client", {"earlier": 0}))[0], "the same name as item 0")

test_a_missing_key_matters_only_server_side if {
	_found(_asked("client", {"lacks": "name"})) == []
	count(_found(_asked("server", {"lacks": "name"}))) == 1
}
