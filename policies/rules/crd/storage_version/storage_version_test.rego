package lib.crdpolicy.rules.crd.storage_version_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.storage_version

_found(given) := crd.places(found) if {
	found := storage_version.findings with input as given with crds.spec as given.object.spec
}

test_none if _found(crd.with_spec({"versions": [{"name": "v1"}]})) == {"spec.versions"}

test_no_versions if _found(crd.with_spec({})) == {"spec.versions"}

test_two if _found(crd.with_spec({"versions": [{"storage": true}, {"storage": true}]})) == {"spec.versions[1].storage"}

test_one if _found(crd.with_root({})) == set()

test_sole_version if _found(crd.legacy(crd.with_spec({"version": "v1"}))) == set()
