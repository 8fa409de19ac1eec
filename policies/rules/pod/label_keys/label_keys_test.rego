package lib.crdpolicy.rules.pod.label_keys_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.label_keys
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := label_keys.findings with visit.nodes as {family: {[[], object.union({"matchLabelKeys": ["a"]}, term)]} |
		some family, term in value
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_in_the_selector if {
	value := {"core.TopologySpreadConstraint": {"labelSelector": {"matchLabels": {"a": "b"}}}}
	_findings(value) == {{
		"path": ["matchLabelKeys", 0],
		"message": `the key "a" is also in the labelSelector`,
		"fix": "remove it from one of the two",
	}}
}

test_no_selector if _paths({"core.PodAffinityTerm": {}}) == {["matchLabelKeys"]}

test_in_both_lists if {
	value := {"core.PodAffinityTerm": {"labelSelector": {}, "mismatchLabelKeys": ["a"]}}
	_paths(value) == {["matchLabelKeys", 0]}
}

test_template_is_not_merged if {
	value := {"core.PodAffinityTerm": {"labelSelector": {"matchLabels": {"a": "b"}}}}
	_findings(value) == set()
}

test_pod_is_merged if {
	value := {"core.PodAffinityTerm": {"labelSelector": {"matchLabels": {"a": "b"}}}}
	_paths(value) == {["matchLabelKeys", 0]} with host.object as {"kind": "Pod", "metadata": {"labels": {"a": "b"}}}
}

test_live_pod if {
	value := {"core.PodAffinityTerm": {"labelSelector": {"matchLabels": {"a": "b"}}}}
	_findings(value) == set() with host.object as {"kind": "Pod", "metadata": {"labels": {"a": "b"}}}
		with host.operation as "existing"
}
