package lib.crdpolicy.rules.pod.pod_resources_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.pod_resources
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := pod_resources.findings with visit.nodes as {
		"core.PodSpec": {[[], object.union({"containers": [{"resources": {"limits": {"cpu": 2}}}]}, value)]},
		"core.PodResources": {[["resources"], value.resources]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_limit_serves_as_request if {
	_findings({"resources": {"requests": {"cpu": 1}}}) == {{
		"path": ["resources", "requests", "cpu"],
		"message": "the containers together request more cpu than the pod's 1",
		"fix": "raise it, or lower the containers' requests",
	}}
		with host.object as {"kind": "Pod"}
}

test_not_in_a_template if _findings({"resources": {"requests": {"cpu": 1}}}) == set()

test_container_limit if _paths({"resources": {"limits": {"cpu": 1}}}) == {["containers", 0, "resources", "limits", "cpu"]}

test_claims if _paths({"resources": {"claims": []}}) == {["resources", "claims"]}

test_init_container_runs_alone if {
	value := {"resources": {"requests": {"cpu": 2}}, "initContainers": [{"resources": {"requests": {"cpu": 2}}}]}
	_findings(value) == set() with host.object as {"kind": "Pod"}
}

test_sidecar_adds_up if {
	value := {
		"resources": {"requests": {"cpu": 2}},
		"initContainers": [{"restartPolicy": "Always", "resources": {"requests": {"cpu": 1}}}],
	}
	_paths(value) == {["resources", "requests", "cpu"]} with host.target as {"gates": {"SidecarContainers": true}}
		with host.object as {"kind": "Pod"}
}
