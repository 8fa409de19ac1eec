package lib.crdpolicy.rules.pod.deprecated_node_label_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.deprecated_node_label
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := deprecated_node_label.findings with visit.nodes as {family: {[[], node]} | some family, node in value}
		with host.target as {"tables": {"deprecated_node_labels": {"beta.a": {"since": "1.14", "replacement": "a"}}}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_node_selector if {
	_findings({"core.Pod": {"spec": {"nodeSelector": {"beta.a": "b"}}}}) == {{
		"path": ["spec", "nodeSelector", "beta.a"],
		"message": "the node label beta.a is deprecated since 1.14",
		"fix": "use a",
	}}
}

test_node_affinity if _paths({"core.NodeSelectorRequirement": {"key": "beta.a"}}) == {["key"]}

test_stateful_set if {
	value := {"apps.StatefulSetTemplate": {"spec": {"topologySpreadConstraints": [{"topologyKey": "beta.a"}]}}}
	_paths(value) == {["spec", "topologySpreadConstraints", 0, "topologyKey"]}
}

test_current_label if _findings({"core.PodAffinityTerm": {"topologyKey": "a"}}) == set()
