package lib.crdpolicy.rules.helm.release_too_large_test

import data.lib.crdpolicy.rules.helm.release_too_large

_found(asked) := [finding.message | some finding in found] if {
	found := release_too_large.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("release-too-large"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []
