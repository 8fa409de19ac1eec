package lib.crdpolicy.rules.crd.invalid_pattern_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.invalid_pattern

_found(given) := crd.places(found) if {
	found := invalid_pattern.findings with input as given with crds.spec as given.object.spec
}

test_look_ahead if _found(crd.with_field({"pattern": "^(?!a)"})) == {"properties.a.pattern"}

test_valid if _found(crd.with_field({"pattern": "^(?P<b>a)+$"})) == set()

test_angle_group_too_early if {
	given := crd.on(crd.with_field({"pattern": "(?<b>a)"}), {"behaviours": {"schema_angle_groups": false}})
	_found(given) == {"properties.a.pattern"}
}

test_v1beta1 if _found(crd.legacy(crd.with_field({"pattern": "("}))) == set()
