package lib.crdpolicy.rules.change.crd_removed_test

import data.lib.crdpolicy.rules.change.crd_removed

test_removed if {
	found := crd_removed.findings with input as {"object": {"kind": "CustomResourceDefinition"}}
	count(found) == 1
}

test_another_kind if {
	found := crd_removed.findings with input as {"object": {"kind": "Secret"}}
	found == set()
}
