package lib.crdpolicy.rules.helm.crd_in_release_test

import data.lib.crdpolicy.rules.helm.crd_in_release

_found(asked) := [finding.message | some finding in found] if {
	found := crd_in_release.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("crd-in-release"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []

test_the_crd_is_there if _found(object.union(_problem("crd-in-release"), {"facts": {"established": true}})) == []
