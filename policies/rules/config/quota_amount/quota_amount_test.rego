package lib.crdpolicy.rules.config.quota_amount_test

import data.lib.crdpolicy.rules.config.quota_amount
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := quota_amount.findings with visit.nodes as {"core.ResourceQuotaSpec": {[[], node]}}
}

test_whole if _paths({"hard": {"pods": "2", "cpu": "500m"}}) == set()

test_negative if _paths({"hard": {"cpu": -1}}) == {["hard", "cpu"]}

test_fraction if _paths({"hard": {"pods": 1.5, "count/jobs": "500m"}}) == {["hard", "pods"], ["hard", "count/jobs"]}
