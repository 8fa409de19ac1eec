package lib.crdpolicy.rules.config.limit_range_test

import data.lib.crdpolicy.rules.config.limit_range
import data.lib.crdpolicy.visit

_input := {"target": {"formats": {"container-resource": {"patterns": ["^cpu$|/"], "must": "be cpu"}}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := limit_range.findings with visit.nodes as {"core.LimitRangeItem": {[[], node]}}
		with input as object.union(_input, changes)
}

test_ascending if _paths({"type": "Container", "min": {"cpu": "500m"}, "default": {"cpu": 1}, "max": {"cpu": 1}}, {}) == set()

test_descending if _paths({"type": "Container", "min": {"cpu": 3}, "default": {"cpu": 2}, "max": {"cpu": 1}}, {}) == {["min", "cpu"]}

test_small_ratio if _paths({"type": "Container", "maxLimitRequestRatio": {"cpu": "500m"}}, {}) == {["maxLimitRequestRatio", "cpu"]}

test_large_ratio if {
	node := {"type": "Container", "min": {"cpu": 1}, "max": {"cpu": 2}, "maxLimitRequestRatio": {"cpu": 3}}
	_paths(node, {}) == {["maxLimitRequestRatio", "cpu"]}
}

test_pod_default if _paths({"type": "Pod", "default": {"cpu": 1}}, {}) == {["default"]}

test_claim if _paths({"type": "PersistentVolumeClaim"}, {}) == {[]}

test_unknown_resource if _paths({"type": "Container", "max": {"disk": 1}}, {}) == {["max", "disk"]}

test_overcommitted if {
	_paths({"type": "Container", "default": {"a/gpu": 2}, "defaultRequest": {"a/gpu": 1}}, {}) == {["defaultRequest", "a/gpu"]}
}
