package lib.crdpolicy.rules.field.duplicate_item_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.duplicate_item
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["size", 1, "name"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := duplicate_item.findings with visit.faults as {"duplicate": {fault}}
		with host.target as target
}

test_words_the_fault if {
	_findings({"unique": "name"}, "a") == {{
		"path": ["size", 1, "name"],
		"message": `an earlier item of size already has name "a"`,
		"fix": "give each item its own name, or remove one",
	}}
}

test_no_fault if duplicate_item.findings == set() with visit.faults as {}
