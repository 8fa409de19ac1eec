package lib.crdpolicy.rules.pod.host_process_test

import data.lib.crdpolicy.rules.pod.host_process
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := host_process.findings with visit.nodes as {
		"core.PodSpec": {[[], object.union(value, {"containers": [_host_process]})]},
		"core.Container": {[["other"], value.other]},
	}
}

_host_process := {"securityContext": {"windowsOptions": {"hostProcess": true}}}

_paths(value) := {finding.path | some finding in _findings(value)}

test_mixed if {
	_findings({"hostNetwork": true, "other": {}}) == {{
		"path": ["other"],
		"message": "another container of the pod is a host process, so this one must be too",
		"fix": "set windowsOptions.hostProcess once, in the pod's securityContext",
	}}
}

test_own_network if {
	value := {"other": {"securityContext": {"windowsOptions": {"hostProcess": true}}}}
	_paths(value) == {["hostNetwork"]}
}

test_set_on_the_pod if {
	value := {"hostNetwork": true, "other": {}, "securityContext": {"windowsOptions": {"hostProcess": true}}}
	_findings(value) == set()
}
