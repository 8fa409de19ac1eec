package lib.crdpolicy.rules.crd.cel_entry_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.cel_entry

_found(given) := crd.places(found) if {
	found := cel_entry.findings with input as given with crds.spec as given.object.spec
}

test_blank if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": " "}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].rule"}
}

test_several_lines if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a\nb"}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].rule"}
}

test_trailing_breaks if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a\n", "message": "b\n"}]})
	_found(given) == set()
}

test_message_of_two_lines if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "message": "b\nc"}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].message"}
}

test_reason if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "reason": ""}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].reason"}
}

test_declared_field if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "fieldPath": ".b"}]})
	_found(given) == set()
}

test_undeclared_field if {
	given := crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{"rule": "a", "fieldPath": ".c"}]})
	_found(given) == {"properties.a.x-kubernetes-validations[0].fieldPath"}
}

test_gate_off if {
	given := crd.on(
		crd.with_field({"properties": {"b": {}}, "x-kubernetes-validations": [{}]}),
		{"behaviours": {"schema_validation_rules": false}},
	)
	_found(given) == set()
}
