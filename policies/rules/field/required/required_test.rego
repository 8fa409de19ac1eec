package lib.crdpolicy.rules.field.required_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.required
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := required.findings with visit.faults as {"required": {fault}}
		with host.target as target
}

test_words_the_fault if {
	_findings({"required": true}, null) == {{
		"path": ["spec", "size"],
		"message": "size is required",
		"fix": "set spec.size",
	}}
}

test_no_fault if required.findings == set() with visit.faults as {}
