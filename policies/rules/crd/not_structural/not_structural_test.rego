package lib.crdpolicy.rules.crd.not_structural_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.not_structural

_found(given) := crd.places(found) if {
	found := not_structural.findings with input as given with crds.spec as given.object.spec
}

test_one_finding_for_all if _found(crd.legacy(crd.with_root({"properties": {"a": {}}}))) == {"properties.a.type"}

test_structural if _found(crd.legacy(crd.with_field({"type": "string"}))) == set()

test_v1_refuses_instead if _found(crd.with_root({})) == set()
