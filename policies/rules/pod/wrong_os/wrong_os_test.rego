package lib.crdpolicy.rules.pod.wrong_os_test

import data.lib.crdpolicy.rules.pod.wrong_os
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := wrong_os.findings with visit.nodes as {
		"core.PodSpec": {[[], {"os": {"name": value[0]}, "hostPID": false}]},
		"core.SecurityContext": {[["context"], value[1]]},
		"core.Lifecycle": {[["lifecycle"], value[1]]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_linux_setting if {
	_findings(["windows", {"privileged": false}]) == {{
		"path": ["context", "privileged"],
		"message": "privileged cannot be set for a windows pod",
		"fix": "remove it",
	}}
}

test_windows_setting if _paths(["linux", {"windowsOptions": {}}]) == {["context", "windowsOptions"]}

test_linux_signal if _paths(["windows", {"stopSignal": "SIGHUP"}]) == {["lifecycle", "stopSignal"]}

test_own_settings if _findings(["linux", {"privileged": true, "stopSignal": "SIGRTMIN+3"}]) == set()
