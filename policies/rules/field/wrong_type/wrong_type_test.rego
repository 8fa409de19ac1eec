package lib.crdpolicy.rules.field.wrong_type_test

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.wrong_type
import data.lib.crdpolicy.visit

_findings(expected, value) := found if {
	fault := {"path": ["spec", "size"], "field": "size", "value": value, "expected": expected}
	found := wrong_type.findings with visit.faults as {"wrong-type": {fault}}
		with fields.decoded as true
}

test_a_quoted_number if {
	_findings("int32", "3") == {{
		"path": ["spec", "size"],
		"message": `size must be a 32-bit integer, not the string "3"`,
		"fix": "take the quotes away",
	}}
}

test_a_collection if {
	some finding in _findings("list", "a")
	finding.message == `size must be a list, not the string "a"`
}

test_a_secret_is_not_shown if {
	some finding in _findings("bytes", "hunter2") with host.object as {"kind": "Secret"}
	finding.message == "size must be base64 text, not the string given"
}

test_metadata_that_is_kept_as_sent if {
	wrong_type.findings == set() with visit.faults as {"wrong-type": {{"path": ["metadata", "labels", "a"]}}}
}

test_no_fault if wrong_type.findings == set() with visit.faults as {}
