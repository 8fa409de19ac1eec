package lib.crdpolicy.rules.field.deprecated_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.deprecated
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := deprecated.findings with visit.faults as {"deprecated": {fault}}
		with host.target as target
}

test_words_the_fault if {
	_findings({"deprecated": {"since": "1.11", "advice": "use volume"}}, 1) == {{
		"path": ["spec", "size"],
		"message": "size is deprecated since 1.11",
		"fix": "use volume",
	}}
}

test_no_fault if deprecated.findings == set() with visit.faults as {}
