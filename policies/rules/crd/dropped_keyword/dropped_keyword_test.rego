package lib.crdpolicy.rules.crd.dropped_keyword_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.dropped_keyword

_found(given) := crd.places(found) if {
	found := dropped_keyword.findings with input as given with crds.spec as given.object.spec
}

test_too_new if {
	given := crd.on(
		crd.with_field({"nullable": true}),
		{"tables": {"schema_keywords_to_come": {"nullable": {"arrives": "1.50"}}}},
	)
	_found(given) == {"properties.a.nullable"}
}

test_known if _found(crd.with_field({"nullable": true})) == set()

test_field_of_a_rule if {
	given := crd.on(
		crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "reason": "b"}]}),
		{"tables": {"schema_keywords_to_come": {"reason": {"arrives": "1.50"}}}},
	)
	_found(given) == {"properties.a.x-kubernetes-validations[0].reason"}
}

test_gate_off if {
	given := crd.on(
		crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a"}]}),
		{"behaviours": {"schema_validation_rules": false}},
	)
	_found(given) == {"properties.a.x-kubernetes-validations"}
}
