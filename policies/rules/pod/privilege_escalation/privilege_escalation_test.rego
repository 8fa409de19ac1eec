package lib.crdpolicy.rules.pod.privilege_escalation_test

import data.lib.crdpolicy.rules.pod.privilege_escalation
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := privilege_escalation.findings with visit.nodes as {"core.SecurityContext": {[
		[],
		object.union(value, {"allowPrivilegeEscalation": false}),
	]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_privileged if {
	_findings({"privileged": true}) == {{
		"path": ["allowPrivilegeEscalation"],
		"message": "allowPrivilegeEscalation cannot be false with privileged: true",
		"fix": "remove one of the two",
	}}
}

test_capability if _paths({"capabilities": {"add": ["CAP_SYS_ADMIN"]}}) == {["allowPrivilegeEscalation"]}

test_usual_spelling if _findings({"privileged": false, "capabilities": {"add": ["SYS_ADMIN"]}}) == set()
