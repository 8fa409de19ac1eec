package lib.crdpolicy.rules.crd.per_version_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.per_version

_found(given) := crd.places(found) if {
	found := per_version.findings with input as given with crds.spec as given.object.spec
}

test_both if {
	given := crd.legacy(crd.with_spec({"validation": {}, "versions": [{}, {"schema": {}}]}))
	_found(given) == {"spec.versions[1].schema"}
}

test_lone_version if _found(crd.legacy(crd.with_root({}))) == {"spec.versions[0].schema"}

test_versions_differ if _found(crd.legacy(crd.with_spec({"versions": [{"schema": {}}, {}]}))) == set()

test_v1 if _found(crd.with_root({})) == set()

test_only_dropped_rules_differ if {
	given := crd.on(
		crd.with_spec({"versions": [
			{"schema": {"openAPIV3Schema": {}}},
			{"schema": {"openAPIV3Schema": {"x-kubernetes-validations": [{}]}}},
		]}),
		{"behaviours": {"schema_validation_rules": false}},
	)
	_found(given) == {"spec.versions"}
}
