package lib.crdpolicy.rules.pod.env_source_test

import data.lib.crdpolicy.rules.pod.env_source
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := env_source.findings with visit.nodes as {family: {[["here"], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_value_and_source if {
	_findings({"core.EnvVar": {"value": "a", "valueFrom": {}}}) == {{
		"path": ["here", "valueFrom"],
		"message": "the variable has value and valueFrom, but takes only one",
		"fix": "keep one and remove the rest",
	}}
}

test_no_source if _paths({"core.EnvVarSource": {}}) == {["here"]}

test_prefix_alone if _paths({"core.EnvFromSource": {"prefix": "A"}}) == {["here"]}

test_empty_value if {
	value := {"core.EnvVar": {"value": "", "valueFrom": {}}, "core.EnvVarSource": {"fieldRef": {}}}
	_findings(value) == set()
}
