package lib.crdpolicy.rules.crd.cel_old_self_test

import data.lib.crdpolicy.rules.crd.cel_old_self

_findings(facts) := found if {
	found := cel_old_self.findings with input as {"facts": {"cel_old_self": facts}}
}

test_within_a_list if {
	found := _findings([{"path": ["rule"], "list": ["properties", "ports"]}])
	messages := [finding.message | some finding in found]
	messages == ["oldSelf cannot be used within the list ports, whose items have no keys to find their old values by"]
}

test_an_unused_option if {
	found := _findings([{"path": ["optionalOldSelf"]}])
	[finding.fix | some finding in found] == ["remove optionalOldSelf"]
}
