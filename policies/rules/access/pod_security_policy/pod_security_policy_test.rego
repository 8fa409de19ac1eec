package lib.crdpolicy.rules.access.pod_security_policy_test

import data.lib.crdpolicy.rules.access.pod_security_policy
import data.lib.crdpolicy.visit

_input := {}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := pod_security_policy.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_consistent if {
	_paths("policy.PodSecurityPolicySpec", {"requiredDropCapabilities": ["ALL"], "allowedCapabilities": ["CHOWN"]}, {}) == set()
}

test_allowed_and_dropped if {
	node := {"requiredDropCapabilities": ["KILL"], "allowedCapabilities": ["*"]}
	_paths("policy.PodSecurityPolicySpec", node, {}) == {["allowedCapabilities", 0]}
}

test_escalation if {
	node := {"defaultAllowPrivilegeEscalation": true, "allowPrivilegeEscalation": false}
	_paths("policy.PodSecurityPolicySpec", node, {}) == {["defaultAllowPrivilegeEscalation"]}
}

test_backwards if _paths("policy.IDRange", {"min": 2, "max": 1}, {}) == {["min"]}

test_no_ranges if _paths("policy.RunAsGroupStrategyOptions", {"rule": "MustRunAs"}, {}) == {["ranges"]}

test_profile if {
	node := {}
	changes := {"object": {"metadata": {"annotations": {"seccomp.security.alpha.kubernetes.io/defaultProfileName": "default"}}}}
	_paths("policy.PodSecurityPolicySpec", node, changes) == {[
		"metadata",
		"annotations",
		"seccomp.security.alpha.kubernetes.io/defaultProfileName",
	]}
}
