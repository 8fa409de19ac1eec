package lib.crdpolicy.rules.workload.selector_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.selector
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := selector.findings with visit.nodes as {family: {[["spec"], object.union({"template": _template}, spec)]} |
		some family, spec in value
	}
}

_template := {"metadata": {"labels": {"app": "web", "tier": "front"}}}

_paths(value) := {finding.path | some finding in _findings(value)}

test_mismatch if {
	_findings({"apps.DeploymentSpec": {"selector": {"matchLabels": {"app": "db"}}}}) == {{
		"path": ["spec", "template", "metadata", "labels"],
		"message": `the template's labels do not match the selector, which asks for app: "db"`,
		"fix": "change the labels; a selector cannot be changed once it is applied",
	}}
}

test_unmet_expression if {
	value := {"apps.DaemonSetSpec": {"selector": {"matchLabels": {"app": "web"}, "matchExpressions": [{"key": "a", "operator": "Exists"}]}}}
	_paths(value) == {["spec", "template", "metadata", "labels"]}
}

test_empty if _paths({"apps.StatefulSetSpec": {"selector": {"matchLabels": {}}}}) == {["spec", "selector"]}

test_flat_selector if {
	_paths({"core.ReplicationControllerSpec": {"selector": {"app": "db"}}}) == {["spec", "template", "metadata", "labels"]}
}

test_default_selector if {
	_findings({"core.ReplicationControllerSpec": {"selector": {}}}) == set() with host.object as {"apiVersion": "v1"}
}

test_subset if _findings({"apps.ReplicaSetSpec": {"selector": {"matchLabels": {"app": "web"}}}}) == set()
