package lib.crdpolicy.rules.crd.cel_cost_test

import data.lib.crdpolicy.rules.crd.cel_cost

_findings(facts) := found if {
	found := cel_cost.findings with input as {"facts": {"cel_costs": facts}, "target": {"title": "Kubernetes 1.30"}}
}

_root := ["spec", "versions", 0, "schema", "openAPIV3Schema"]

_finding(cost, sizes) := finding if {
	rooted := [object.union(size, {"path": array.concat(_root, size.path)}) | some size in sizes]
	some finding in _findings([{"path": ["rule"], "cost": cost, "limit": 10, "sizes": rooted}])
}

test_the_unbounded_are_named if {
	_finding(5000, [
		{"path": ["properties", "hosts"], "keyword": "maxItems"},
		{"path": ["properties", "hosts", "items"], "keyword": "maxLength"},
	]) == {
		"path": ["rule"],
		"message": "the estimated cost of the rule is more than 100 times the limit of 10; hosts has no maxItems and hosts[*] has no maxLength",
		"fix": "set maxItems on hosts and set maxLength on hosts[*], or simplify the expression",
	}
}

test_fields_named_like_keywords if {
	path := ["properties", "properties", "properties", "items", "additionalProperties", "properties", "a.b"]
	finding := _finding(12, [{"path": path, "keyword": "maxLength", "limit": 99}])
	finding.message == `the estimated cost of the rule is 12, above the limit of 10; properties.items.*["a.b"] has maxLength 99`
}

test_a_limit_that_the_release_ignores if {
	finding := _finding(12, [{"path": ["properties", "port"], "keyword": "maxLength", "limit": 9, "ignored": true}])
	endswith(finding.message, "Kubernetes 1.30 takes port for unbounded, whatever its maxLength")
	startswith(finding.fix, "simplify")
}

test_no_size_to_blame if {
	contains(_finding(1844674407370955286, []).message, "unknown size")
	endswith(_finding(12, []).message, "whatever limits the schema sets")
}
