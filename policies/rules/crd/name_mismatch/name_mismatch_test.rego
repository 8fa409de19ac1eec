package lib.crdpolicy.rules.crd.name_mismatch_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.name_mismatch

_found(given) := crd.places(found) if {
	found := name_mismatch.findings with input as given with crds.spec as given.object.spec
}

test_other_group if _found(crd.with_spec({"group": "example.org"})) == {"metadata.name"}

test_matching if _found(crd.with_spec({})) == set()

test_empty_group_is_another_rules if _found(crd.with_spec({"group": ""})) == set()
