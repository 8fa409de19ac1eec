package lib.crdpolicy.rules.gitops.broken_reference_test

import data.lib.crdpolicy.rules.gitops.broken_reference

_found(asked) := [finding.message | some finding in found] if {
	found := broken_reference.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("broken-reference"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []
