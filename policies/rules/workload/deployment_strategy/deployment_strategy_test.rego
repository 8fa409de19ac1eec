package lib.crdpolicy.rules.workload.deployment_strategy_test

import data.lib.crdpolicy.rules.workload.deployment_strategy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := deployment_strategy.findings with visit.nodes as {
		"apps.DeploymentStrategy": {[[], value]},
		"apps.RollingUpdateDeployment": {[["rollingUpdate"], value.rollingUpdate]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_recreate if {
	_findings({"type": "Recreate", "rollingUpdate": {}}) == {{
		"path": ["rollingUpdate"],
		"message": "the strategy Recreate takes no rollingUpdate",
		"fix": "remove it, or set it to null to clear it from the live object",
	}}
}

test_both_zero if _paths({"rollingUpdate": {"maxSurge": 0, "maxUnavailable": "0%"}}) == {["rollingUpdate", "maxUnavailable"]}

test_one_zero if _findings({"rollingUpdate": {"maxSurge": 0}}) == set()
