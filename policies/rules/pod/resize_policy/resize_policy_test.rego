package lib.crdpolicy.rules.pod.resize_policy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.resize_policy
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := resize_policy.findings with visit.nodes as {
		"core.PodSpec": {[[], value]},
		"core.Container": {[["initContainers", 0], {"resizePolicy": [{"restartPolicy": "RestartContainer"}]}]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_never if {
	_findings({"restartPolicy": "Never"}) == {{
		"path": ["initContainers", 0, "resizePolicy", 0, "restartPolicy"],
		"message": "RestartContainer is not allowed in a pod whose restartPolicy is Never",
		"fix": "use NotRequired",
	}}
}

test_init_container if {
	_paths({}) == {["initContainers", 0, "resizePolicy", 0, "restartPolicy"]}
		with host.target as {"behaviours": {"init_container_restart_on_resize_refused": true}}
}

test_restarting_pod if _findings({}) == set()
