package lib.crdpolicy.rules.config.quota_scope_test

import data.lib.crdpolicy.rules.config.quota_scope
import data.lib.crdpolicy.visit

_input := {"target": {"tables": {"quota_scopes": {"BestEffort": ["pods"]}}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := quota_scope.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_suited if _paths("core.ResourceQuotaSpec", {"scopes": ["BestEffort"], "hard": {"pods": 1, "count/pods": 1}}, {}) == set()

test_unsuited if _paths("core.ResourceQuotaSpec", {"scopes": ["BestEffort"], "hard": {"cpu": 1}}, {}) == {["hard", "cpu"]}

test_opposites if _paths("core.ResourceQuotaSpec", {"scopes": ["BestEffort", "NotBestEffort"]}, {}) == {["scopes"]}

test_operator if _paths("core.ScopedResourceSelectorRequirement", {"scopeName": "BestEffort", "operator": "In"}, {}) == {["operator"]}

test_no_values if _paths("core.ScopedResourceSelectorRequirement", {"scopeName": "PriorityClass", "operator": "In"}, {}) == {["values"]}
