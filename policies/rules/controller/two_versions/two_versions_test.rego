package lib.crdpolicy.rules.controller.two_versions_test

import data.lib.crdpolicy.rules.controller.two_versions

_paths(first, second, state) := {finding.path | some finding in found} if {
	attachments := [
		object.union({"apiVersion": "a.io/v1beta1", "resource": "roles"}, first),
		object.union({"apiVersion": "a.io/v1", "resource": "roles"}, second),
	]
	found := two_versions.findings with input as {
		"object": {"apiVersion": "metac.openebs.io/v1alpha1", "spec": {"attachments": attachments}},
		"target": {"apis": {"a.io/v1beta1": {"Role": {"plural": "roles", "state": state}}}},
	}
}

_second := {["spec", "attachments", 1, "apiVersion"]}

_labelled(value) := {"labelSelector": {"matchLabels": {"tier": value}}}

test_no_selector_matches_all if _paths({}, {"nameSelector": ["a"]}, "served") == _second

test_shared_names if _paths({"nameSelector": ["a", "b"]}, {"nameSelector": ["b"]}, "served") == _second

test_disjoint_names if _paths({"nameSelector": ["a"]}, {"nameSelector": ["b"]}, "served") == set()

test_shared_labels if _paths(_labelled("a"), _labelled("a"), "served") == _second

test_disjoint_labels if _paths(_labelled("a"), _labelled("b"), "served") == set()

test_an_excluded_label if {
	others := {"labelSelector": {"matchExpressions": [{"key": "tier", "operator": "NotIn", "values": ["a"]}]}}
	_paths(_labelled("a"), others, "served") == set()
}

test_one_version_is_not_served if _paths({}, {}, "removed") == set()
