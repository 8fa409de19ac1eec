package lib.crdpolicy.router_test

import data.lib.crdpolicy.router
import data.lib.crdpolicy.rules.api.removed

_rule := {"id": "api/removed", "category": "api", "name": "removed", "effect": "rejected", "severity": "error"}

_route(finding, manifest) := violations if {
	violations := router.violations with input as {"object": manifest, "rules": [_rule]}
		with removed.findings as {finding}
}

test_a_finding_is_completed_from_its_rule if {
	_route({"path": ["spec", 0], "message": "gone"}, {}) == {{
		"rule": "api/removed", "effect": "rejected", "severity": "error", "message": "gone", "fix": "",
		"path": "spec[0]", "steps": ["spec", 0], "ignored": false,
	}}
}

test_another_effect_brings_its_own_severity if {
	some violation in _route({"message": "m", "effect": "hazard"}, {})
	violation.severity == "warning"
}

test_a_finding_may_set_its_severity if {
	some violation in _route({"message": "m", "severity": "warning"}, {})
	[violation.effect, violation.severity] == ["rejected", "warning"]
}

test_the_annotation_marks_the_rules_that_it_names if {
	some violation in _route({"message": "m"}, {"metadata": {"annotations": {"crdpolicy.io/ignore": "a/b, api/removed"}}})
	violation.ignored
}
