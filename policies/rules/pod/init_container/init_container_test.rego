package lib.crdpolicy.rules.pod.init_container_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.init_container
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := init_container.findings with visit.nodes as {"core.PodSpec": {[[], {"containers": [{"name": "web"}], "initContainers": [value]}]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_probe if {
	_findings({"livenessProbe": {}}) == {{
		"path": ["initContainers", 0, "livenessProbe"],
		"message": "an init container takes no livenessProbe, unless it is a sidecar",
		"fix": "remove it, or set restartPolicy: Always",
	}}
		with host.target as {"gates": {"SidecarContainers": true}}
}

test_sidecar_without_its_gate if _paths({"restartPolicy": "Always", "lifecycle": {}}) == {["initContainers", 0, "lifecycle"]}

test_shared_name if _paths({"name": "web"}) == {["initContainers", 0, "name"]}

test_sidecar if {
	_findings({"name": "proxy", "restartPolicy": "Always", "lifecycle": {}}) == set()
		with host.target as {"gates": {"SidecarContainers": true}}
}
