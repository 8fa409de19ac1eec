package lib.crdpolicy.rules.crd.cel_compile_test

import data.lib.crdpolicy.rules.crd.cel_compile

_findings(facts) := found if {
	found := cel_compile.findings with input as {"facts": {"cel_errors": facts}}
}

_undefined(field, declared) := _findings([{
	"path": ["rule"], "cause": "check", "detail": sprintf("undefined field '%s'", [field]),
	"near": ".x > 0", "field": field, "declared": declared,
}])

test_a_misspelt_field if {
	_undefined("sizes", ["size"]) == {{
		"path": ["rule"],
		"message": `the rule does not compile: undefined field 'sizes', at ".x > 0"`,
		"fix": "write size",
	}}
}

test_a_name_with_a_hyphen if {
	some finding in _undefined("max", ["max__dash__load"])
	finding.fix == "write max__dash__load"
}

test_a_field_of_another_level if {
	some finding in _undefined("size", ["size", "spec"])
	finding.fix == "declare size there with a type, or correct the path to it"
}

test_the_other_causes if {
	faults := [
		{"path": ["x-kubernetes-validations"], "cause": "untyped"},
		{"path": ["messageExpression"], "cause": "result", "detail": "int"},
		{"path": ["messageExpression"], "cause": "syntax", "detail": "mismatched input"},
		{"path": ["rule"], "cause": "constant", "detail": "missing closing ]"},
	]
	{finding.message | some finding in _findings(faults)} == {
		"these rules are on a node that has no type in CEL",
		"the messageExpression must give string, not int",
		"the messageExpression is not CEL: mismatched input",
		"the rule has a constant that cannot be used: missing closing ]",
	}
}

test_old_releases_let_a_literal_mix_dyn_with_other_types if {
	facts := {"cel_errors": [{"path": ["rule"], "cause": "check", "detail": "expected type 'dyn' but found 'int'"}]}
	count(cel_compile.findings) == 1 with input as {"facts": facts}
	cel_compile.findings == set() with input as {"facts": facts, "target": {"behaviours": {"cel_mixed_dynamic_literals": true}}}
}
