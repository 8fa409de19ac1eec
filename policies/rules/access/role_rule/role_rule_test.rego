package lib.crdpolicy.rules.access.role_rule_test

import data.lib.crdpolicy.rules.access.role_rule
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := role_rule.findings with visit.nodes as {"rbac.PolicyRule": {[[], node]}}
		with input as object.union(_input, changes)
}

test_resources if _paths({"apiGroups": [""], "resources": ["pods"]}, {}) == set()

test_no_groups if _paths({"resources": ["pods"]}, {}) == {["apiGroups"]}

test_urls if _paths({"nonResourceURLs": ["/a"]}, {}) == set()

test_urls_in_a_role if _paths({"nonResourceURLs": ["/a"]}, {"object": {"kind": "Role"}}) == {["nonResourceURLs"]}

test_mixed if _paths({"nonResourceURLs": ["/a"], "resources": ["pods"]}, {}) == {["nonResourceURLs"]}
