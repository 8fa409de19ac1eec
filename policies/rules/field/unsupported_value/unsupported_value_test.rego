package lib.crdpolicy.rules.field.unsupported_value_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.unsupported_value
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := unsupported_value.findings with visit.faults as {"enum": {fault}}
		with host.target as target
}

test_words_the_fault if {
	_findings({"enum": ["Big", "Small"]}, "big") == {{
		"path": ["spec", "size"],
		"message": `size must be Big or Small, not "big"`,
		"fix": "write Big",
	}}
}

test_a_value_of_a_later_release if {
	some finding in _findings({"enum": ["Big"], "enumElsewhere": {"Huge": {"since": "1.30"}}}, "Huge")
	finding.message == "Kubernetes 1.20 does not take size Huge; it arrives in 1.30"
	finding.since == "1.30"
}

test_no_fault if unsupported_value.findings == set() with visit.faults as {}
