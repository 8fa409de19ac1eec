package lib.crdpolicy.rules.gitops.two_owners_test

import data.lib.crdpolicy.rules.gitops.two_owners

_found(asked) := [finding.message | some finding in found] if {
	found := two_owners.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("two-owners"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []
