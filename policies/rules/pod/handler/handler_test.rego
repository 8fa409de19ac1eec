package lib.crdpolicy.rules.pod.handler_test

import data.lib.crdpolicy.rules.pod.handler
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := handler.findings with visit.nodes as {family: {[["here"], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_two_actions if {
	_findings({"core.Probe": {"exec": {}, "grpc": {}}}) == {{
		"path": ["here", "grpc"],
		"message": "the probe has exec and grpc, but takes only one",
		"fix": "keep one and remove the rest",
	}}
}

test_no_action if _paths({"core.Probe": {"periodSeconds": 1}}) == {["here"]}

test_empty_hook if _paths({"core.LifecycleHandler": {}}) == {["here"]}

test_one_action if {
	value := {"core.Probe": {"exec": {}, "periodSeconds": 1}, "core.LifecycleHandler": {"sleep": {}}}
	_findings(value) == set()
}
