package lib.crdpolicy.rules.access.admission_policy_test

import data.lib.crdpolicy.rules.access.admission_policy
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := admission_policy.findings with visit.nodes as {family: {[[], node]}}
}

test_whole if {
	node := {"validations": [{}], "matchConstraints": {"resourceRules": [{}]}}
	_paths("admissionregistration.ValidatingAdmissionPolicySpec", node) == set()
}

test_empty if {
	node := {"matchConstraints": {}}
	_paths("admissionregistration.ValidatingAdmissionPolicySpec", node) == {["validations"], ["matchConstraints", "resourceRules"]}
}

test_deny_and_warn if {
	node := {"validationActions": ["Deny", "Warn"]}
	_paths("admissionregistration.ValidatingAdmissionPolicyBindingSpec", node) == {["validationActions"]}
}

test_action_twice if {
	node := {"validationActions": ["Deny", "Deny"]}
	_paths("admissionregistration.ValidatingAdmissionPolicyBindingSpec", node) == {["validationActions", 1]}
}

test_no_parameters if _paths("admissionregistration.ParamRef", {}) == {[]}
