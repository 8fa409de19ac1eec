package lib.crdpolicy.rules.workload.stateful_set_strategy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.stateful_set_strategy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := stateful_set_strategy.findings with visit.nodes as {"apps.StatefulSetUpdateStrategy": {[
		[],
		object.union(value, {"rollingUpdate": {"partition": 2}}),
	]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_on_delete if {
	_findings({"type": "OnDelete"}) == {{
		"path": ["rollingUpdate"],
		"message": "the strategy OnDelete takes no rollingUpdate",
		"fix": "remove it, or set type: RollingUpdate",
	}}
}

test_old_default if _paths({}) == {["rollingUpdate"]} with host.object as {"apiVersion": "apps/v1beta1"}

test_reset if {
	_paths({}) == {["rollingUpdate", "partition"]}
		with host.target as {"behaviours": {"untyped_stateful_strategy_reset": true}, "title": "Kubernetes 1.18"}
}

test_rolling if {
	_findings({"type": "RollingUpdate"}) == set()
		with host.target as {"behaviours": {"untyped_stateful_strategy_reset": true}}
}
