package lib.crdpolicy.rules.api.two_versions_test

import data.lib.crdpolicy.rules.api.two_versions

_apis := {
	"a/v1": {"K": {"state": "served"}},
	"a/v1beta1": {"K": {"state": "served"}},
	"a/v1alpha1": {"K": {"state": "removed"}},
}

_count(version, other) := count(found) if {
	found := two_versions.findings with input as {
		"object": {"apiVersion": version, "kind": "K"},
		"facts": {"twins": [{"apiVersion": other, "file": "a.yaml", "line": 1}]},
		"target": {"apis": _apis},
	}
}

test_two_served_versions if _count("a/v1", "a/v1beta1") == 1

test_two_versions_of_a_custom_resource if _count("x.io/v2", "x.io/v1") == 1

test_the_other_is_not_served if _count("a/v1", "a/v1alpha1") == 0

test_the_same_kind_in_another_group if _count("x.io/v1", "a/v1") == 0
