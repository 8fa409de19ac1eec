package lib.crdpolicy.rules.crd.cel_total_cost_test

import data.lib.crdpolicy.rules.crd.cel_total_cost

_findings(facts) := found if {
	found := cel_total_cost.findings with input as {"facts": {"cel_total_costs": facts}}
}

test_the_dearest_is_named if {
	size := {"path": ["spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "name"], "keyword": "maxLength"}
	_findings([{"path": ["rule"], "cost": 120, "limit": 100, "expressions": 12, "sizes": [size]}]) == {{
		"path": ["rule"], "fix": "set maxLength on name, or simplify the expression",
		"message": concat("; ", [
			"the estimated cost of the schema's 12 expressions is 120, above the limit of 100",
			"this one is the dearest; name has no maxLength",
		]),
	}}
}
