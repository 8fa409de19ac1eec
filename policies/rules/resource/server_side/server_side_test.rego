package lib.crdpolicy.rules.resource.server_side_test

import data.lib.crdpolicy.rules.resource.server_side

_effects(method, stated) := [object.get(finding, "effect", "rejected") | some finding in found] if {
	facts := {"server_side_faults": [{"path": ["spec", "size"], "cause": "null"}]}
	found := server_side.findings with input as {"facts": facts, "method": method, "method_stated": stated}
}

test_applied_server_side if _effects("server", false) == ["rejected"]

test_taken_to_be_applied_client_side if _effects("client", false) == ["hazard"]

test_applied_client_side if _effects("client", true) == []
