package lib.crdpolicy.rules.client.generate_name_test

import data.lib.crdpolicy.rules.client.generate_name
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := generate_name.findings with visit.nodes as {"meta.ObjectMeta": {[["metadata"], node]}}
		with input as object.union(_input, changes)
}

test_no_name if _paths({"generateName": "a-"}, {}) == {["metadata", "generateName"]}

test_with_a_name if _paths({"generateName": "a-", "name": "a-1"}, {}) == set()

test_argo_hook if _paths({"generateName": "a-", "annotations": {"argocd.argoproj.io/hook": "PreSync"}}, {}) == set()

test_helm_hook_under_argo if _paths({"generateName": "a-"}, {"facts": {"delivery": {"tool": "argocd", "hook": true}}}) == set()

test_helm_hook_under_helm if {
	_paths({"generateName": "a-"}, {"facts": {"delivery": {"tool": "helm", "hook": true}}}) == {["metadata", "generateName"]}
}
