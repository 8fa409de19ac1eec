package lib.crdpolicy.rules.pod.node_requirement_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.node_requirement
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := node_requirement.findings with visit.nodes as {family: {[[], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_in_without_values if {
	_findings({"core.NodeSelectorRequirement": {"operator": "In"}}) == {{
		"path": ["values"],
		"message": "the operator In takes at least one value",
		"fix": "change the values, or the operator",
	}}
}

test_exists_with_values if {
	value := {"core.NodeSelectorRequirement": {"operator": "Exists", "values": ["a"]}}
	_paths(value) == {["values"]}
}

test_two_bounds if {
	value := {"core.NodeSelectorRequirement": {"operator": "Gt", "values": ["1", "2"]}}
	_paths(value) == {["values"]}
}

test_two_nodes if _paths({"core.NodeFieldRequirement": {"values": ["a", "b"]}}) == {["values"]}

test_not_a_label_value if {
	value := {"core.NodeSelectorRequirement": {"operator": "In", "values": ["a", "b c"]}}
	_paths(value) == {["values", 1]} with host.target as {
		"behaviours": {"node_affinity_values_checked": true},
		"formats": {"label-value": {"patterns": ["^[a-z]*$"], "must": "be letters"}},
	}
}

test_older_release if {
	value := {"core.NodeSelectorRequirement": {"operator": "In", "values": ["b c"]}}
	_findings(value) == set()
}
