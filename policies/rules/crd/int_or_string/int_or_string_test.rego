package lib.crdpolicy.rules.crd.int_or_string_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.int_or_string

_found(given) := crd.places(found) if {
	found := int_or_string.findings with input as given with crds.spec as given.object.spec
}

test_preserving if {
	given := crd.with_field({"x-kubernetes-int-or-string": true, "x-kubernetes-preserve-unknown-fields": true})
	_found(given) == {"properties.a.x-kubernetes-preserve-unknown-fields"}
}

test_alone if _found(crd.with_field({"x-kubernetes-int-or-string": true})) == set()
