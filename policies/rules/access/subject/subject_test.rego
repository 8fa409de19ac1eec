package lib.crdpolicy.rules.access.subject_test

import data.lib.crdpolicy.rules.access.subject
import data.lib.crdpolicy.visit

_input := {"target": {"formats": {"dns-subdomain": {"patterns": ["^[a-z]+$"], "must": "be letters"}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := subject.findings with visit.nodes as {"rbac.Subject": {[[], node]}}
		with input as object.union(_input, changes)
}

test_account if _paths({"kind": "ServiceAccount", "name": "a"}, {}) == set()

test_account_of_no_namespace if {
	_paths({"kind": "ServiceAccount", "name": "a"}, {"object": {"kind": "ClusterRoleBinding"}}) == {["namespace"]}
}

test_account_with_a_group if _paths({"kind": "ServiceAccount", "name": "a", "apiGroup": "v1"}, {}) == {["apiGroup"]}

test_user_name_for_an_account if _paths({"kind": "ServiceAccount", "name": "system:a"}, {}) == {["name"]}

test_user if _paths({"kind": "User", "name": "system:a", "apiGroup": "rbac.authorization.k8s.io"}, {}) == set()
