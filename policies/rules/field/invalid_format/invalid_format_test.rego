package lib.crdpolicy.rules.field.invalid_format_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.invalid_format
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := invalid_format.findings with visit.faults as {"format": {fault}}
		with host.target as object.union(target, _tables)
}

_tables := {"formats": {"lower": {"maxLength": 3, "must": "be in lower case"}}}

test_words_the_fault if {
	_findings({"format": "lower"}, "A") == {{
		"path": ["spec", "size"],
		"message": `size "A" is not valid`,
		"fix": "it must be in lower case",
	}}
}

test_too_long if {
	some finding in _findings({"format": "lower"}, "abcd")
	finding.message == "size has 4 characters; the limit is 3"
}

test_no_fault if invalid_format.findings == set() with visit.faults as {}
