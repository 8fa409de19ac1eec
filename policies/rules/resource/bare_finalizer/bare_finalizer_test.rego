package lib.crdpolicy.rules.resource.bare_finalizer_test

import data.lib.crdpolicy.rules.resource.bare_finalizer

_findings(facts) := found if {
	found := bare_finalizer.findings with input as {"facts": {"finalizers": facts}}
}

test_only_bare_names_of_ones_own if {
	found := _findings(["example.com/drain", "orphan", "drain", 7])
	{finding.path | some finding in found} == {["metadata", "finalizers", 2]}
}
