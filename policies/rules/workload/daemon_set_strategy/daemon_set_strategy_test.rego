package lib.crdpolicy.rules.workload.daemon_set_strategy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.daemon_set_strategy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := daemon_set_strategy.findings with visit.nodes as {"apps.DaemonSetUpdateStrategy": {[[], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_surge_beside_the_default if {
	_findings({"rollingUpdate": {"maxSurge": 1}}) == {{
		"path": ["rollingUpdate", "maxUnavailable"],
		"message": "with a maxSurge, maxUnavailable must be 0; its default is 1",
		"fix": "set it to 0, or remove maxSurge",
	}}
		with host.object as {"apiVersion": "apps/v1"}
}

test_no_room if {
	_paths({"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": "0%"}}) == {["rollingUpdate", "maxUnavailable"]}
}

test_quoted_number if {
	_paths({"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": "1"}}) == {["rollingUpdate", "maxUnavailable"]}
}

test_surge_alone if {
	value := {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": 0, "maxSurge": "10%"}}
	_findings(value) == set()
}

test_old_version_does_not_roll if {
	_findings({"rollingUpdate": {"maxUnavailable": 0}}) == set() with host.object as {"apiVersion": "extensions/v1beta1"}
}
