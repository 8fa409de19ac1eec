package lib.crdpolicy.rules.admission.expression_test

import data.lib.crdpolicy.rules.admission.expression

_found(asked) := [finding.message | some finding in found] if {
	found := expression.findings with input as asked
}

test_a_fault if contains(_found({"facts": {"expressions": [{"path": [], "detail": "at 1:1: no"}]}})[0], "at 1:1: no")

test_none if _found({"facts": {}}) == []
