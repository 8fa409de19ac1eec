package lib.crdpolicy.rules.change.crd_removed_test

import data.lib.crdpolicy.rules.change.crd_removed

test_removed if {
	found := crd_removed.findings with input as {"facts": {"removed": true}}
	count(found) == 1
}

test_changed if {
	found := crd_removed.findings with input as {"facts": {"previous": {}}}
	found == set()
}
