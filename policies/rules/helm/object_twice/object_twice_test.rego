package lib.crdpolicy.rules.helm.object_twice_test

import data.lib.crdpolicy.rules.helm.object_twice

_found(asked) := [finding.message | some finding in found] if {
	found := object_twice.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("object-twice"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []
