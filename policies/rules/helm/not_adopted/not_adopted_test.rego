package lib.crdpolicy.rules.helm.not_adopted_test

import data.lib.crdpolicy.rules.helm.not_adopted

_found(asked) := [finding.message | some finding in found] if {
	found := not_adopted.findings with input as asked
}

_taking := {"facts": {"delivery": {"takes_over": true, "owner": "release a/b", "old": {"tool": ""}}}}

test_a_foreign_object if contains(_found(_taking)[0], "release a/b")

test_a_prepared_object if {
	_found(object.union(_taking, {"old": {"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"}}}})) == []
}
