package lib.crdpolicy.rules.field.out_of_range_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.out_of_range
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := out_of_range.findings with visit.faults as {"range": {fault}}
		with host.target as target
}

test_words_the_fault if {
	_findings({"min": 0, "max": 9}, 10) == {{
		"path": ["spec", "size"],
		"message": "size must be between 0 and 9, not 10",
		"fix": "use a number that is between 0 and 9",
	}}
}

test_no_fault if out_of_range.findings == set() with visit.faults as {}
