package lib.crdpolicy.rules.workload.disruption_budget_test

import data.lib.crdpolicy.rules.workload.disruption_budget
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := disruption_budget.findings with visit.nodes as {"policy.PodDisruptionBudgetSpec": {[[], node]}}
}

test_one if _paths({"maxUnavailable": 1}) == set()

test_both if _paths({"minAvailable": 0, "maxUnavailable": 1}) == {["maxUnavailable"]}
