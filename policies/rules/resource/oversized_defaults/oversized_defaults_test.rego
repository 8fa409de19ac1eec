package lib.crdpolicy.rules.resource.oversized_defaults_test

import data.lib.crdpolicy.rules.resource.oversized_defaults

test_oversized if {
	found := oversized_defaults.findings with input as {"facts": {"oversized": true}}
	count(found) == 1
}

test_silent_without_the_fact if {
	found := oversized_defaults.findings with input as {"facts": {}}
	found == set()
}
