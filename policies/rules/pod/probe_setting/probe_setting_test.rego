package lib.crdpolicy.rules.pod.probe_setting_test

import data.lib.crdpolicy.rules.pod.probe_setting
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := probe_setting.findings with visit.nodes as {
		"core.Probe": {[[name], probe] | some name, probe in value; name != "readinessProbe"},
		"core.ReadinessProbe": {[[name], probe] | some name, probe in value; name == "readinessProbe"},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_two_successes if {
	_findings({"livenessProbe": {"successThreshold": 2}}) == {{
		"path": ["livenessProbe", "successThreshold"],
		"message": "successThreshold must be 1 in a livenessProbe",
		"fix": "remove it",
	}}
}

test_readiness_grace if {
	_paths({"readinessProbe": {"terminationGracePeriodSeconds": 5}}) == {["readinessProbe", "terminationGracePeriodSeconds"]}
}

test_each_in_its_place if {
	value := {"readinessProbe": {"successThreshold": 2}, "startupProbe": {"terminationGracePeriodSeconds": 5}}
	_findings(value) == set()
}
