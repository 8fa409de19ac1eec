package lib.crdpolicy.rules.admission.limit_range_test

import data.lib.crdpolicy.rules.admission.limit_range

_found(asked) := [finding.message | some finding in found] if {
	found := limit_range.findings with input as asked
}

_asked(more) := {"facts": {"admission": [object.union({"plugin": "limit-range", "path": [], "source": "S", "detail": "D"}, more)]}}

test_an_object if _found(_asked({})) == ["S refuses it: D"]

test_the_pods_of_a_workload if _found(_asked({"of": "pods"})) == ["S refuses its pods: D"]

test_another_plugin if _found(_asked({"plugin": "other"})) == []
