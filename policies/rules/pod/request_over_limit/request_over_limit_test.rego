package lib.crdpolicy.rules.pod.request_over_limit_test

import data.lib.crdpolicy.rules.pod.request_over_limit
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := request_over_limit.findings with visit.nodes as {"core.ContainerResources": {[
		[],
		{"requests": {"cpu": value[0]}, "limits": {"cpu": value[1]}},
	]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_above if {
	_findings([2, "1500m"]) == {{
		"path": ["requests", "cpu"],
		"message": "the cpu request 2 is above its limit 1500m",
		"fix": "lower the request, or raise the limit",
	}}
}

test_null_limit_is_zero if _paths([1, null]) == {["requests", "cpu"]}

test_same_amount if _findings(["1000m", 1]) == set()

test_rounded_up_alike if _findings(["900u", "100u"]) == set()
