package lib.crdpolicy.rules.crd.first_version_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.first_version

_found(given) := crd.places(found) if {
	found := first_version.findings with input as given with crds.spec as given.object.spec
}

test_second if _found(crd.with_spec({"version": "b", "versions": [{"name": "a"}, {"name": "b"}]})) == {"spec.version"}

test_first if _found(crd.with_spec({"version": "a", "versions": [{"name": "a"}, {"name": "b"}]})) == set()
