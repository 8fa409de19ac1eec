package lib.crdpolicy.rules.helm.unknown_hook_test

import data.lib.crdpolicy.rules.helm.unknown_hook

_found(asked) := [finding.message | some finding in found] if {
	found := unknown_hook.findings with input as asked
}

_problem(cause) := {"facts": {"problems": [{"index": 0, "cause": cause, "detail": "the detail", "path": []}]}}

test_its_own_cause if contains(_found(_problem("unknown-hook"))[0], "the detail")

test_another_cause if _found(_problem("other")) == []
