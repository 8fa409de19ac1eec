package lib.crdpolicy.rules.pod.container_restart_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.container_restart
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := container_restart.findings with visit.nodes as {"core.Container": {[[list, 0], container] | some list, container in value}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_ordinary_container if {
	_findings({"containers": {"restartPolicy": "Always"}}) == {{
		"path": ["containers", 0, "restartPolicy"],
		"message": "a container's restartPolicy can only be Always, and only on an init container; others arrive in 1.35",
		"fix": "remove it, or move it up to the pod's spec",
		"since": "1.35",
	}}
		with host.target as {"gates": {"SidecarContainers": true}}
}

test_no_sidecars_yet if {
	_paths({"initContainers": {"restartPolicy": "Always"}}) == {["initContainers", 0, "restartPolicy"]}
		with host.target as {"title": "Kubernetes 1.28"}
}

test_rules_without_a_policy if {
	_paths({"containers": {"restartPolicyRules": [{}]}}) == {["containers", 0, "restartPolicy"]}
		with host.target as {"gates": {"ContainerRestartRules": true}}
}

test_sidecar if {
	_findings({"initContainers": {"restartPolicy": "Always"}}) == set()
		with host.target as {"gates": {"SidecarContainers": true}, "behaviours": {"restart_policy_dropped_with_rules": true}}
}

test_any_policy_with_the_gate if {
	_findings({"containers": {"restartPolicy": "Never"}}) == set()
		with host.target as {"gates": {"ContainerRestartRules": true}}
}
