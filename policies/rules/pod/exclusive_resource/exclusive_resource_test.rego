package lib.crdpolicy.rules.pod.exclusive_resource_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.exclusive_resource
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := exclusive_resource.findings with visit.nodes as {"core.ContainerResources": {[[], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_no_limit if {
	_findings({"requests": {"a.io/gpu": 1}}) == {{
		"path": ["requests", "a.io/gpu"],
		"message": "a.io/gpu cannot be overcommitted, so its request needs an equal limit",
		"fix": "set its limit to 1",
	}}
		with host.target as {"behaviours": {"strict_extended_resources": true}}
}

test_greater_limit if {
	value := {"requests": {"hugepages-2Mi": "2Mi"}, "limits": {"hugepages-2Mi": "4Mi"}}
	_paths(value) == {["requests", "hugepages-2Mi"]}
}

test_fraction if _paths({"limits": {"a.io/gpu": "500m"}}) == {["limits", "a.io/gpu"]}

test_quota_name if {
	_paths({"limits": {"requests.a.io/gpu": 1}}) == {["limits", "requests.a.io/gpu"]}
		with host.target as {"behaviours": {"strict_extended_resources": true}}
}

test_equal if {
	value := {"requests": {"a.io/gpu": "1", "cpu": "500m"}, "limits": {"a.io/gpu": 1}}
	_findings(value) == set() with host.target as {"behaviours": {"strict_extended_resources": true}}
}
