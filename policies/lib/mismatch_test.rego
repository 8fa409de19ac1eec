package lib.crdpolicy.mismatch_test

import data.lib.crdpolicy.mismatch

_finding(fault) := finding if {
	finding := mismatch.finding(object.union({"path": ["spec", "x"]}, fault)) with input.target.title as "Kubernetes 1.9"
}

test_names if {
	mismatch.name([]) == "the object"
	mismatch.name(["spec", "rows", 1, 0]) == "rows[1][0]"
}

test_every_keyword_has_words if {
	keywords := [
		"maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "multipleOf", "multipleOfFactor", "maxLength", "minLength",
		"maxItems", "minItems", "maxProperties", "minProperties", "itemsNeedArray", "arrayNeedsItems", "required",
		"additionalProperties", "not", "anyOf", "oneOf", "pattern", "range", "schema", "format",
	]
	messages := {_finding({"keyword": keyword, "expected": "e", "found": 2, "detail": "d"}).message | some keyword in keywords}
	count(messages) == count(keywords)
	every message in messages {
		not contains(message, "%!")
	}
}

test_an_enum_with_a_near_miss if {
	_finding({"keyword": "enum", "expected": ["Fast", 7], "found": "fast"}) == {
		"path": ["spec", "x"],
		"message": `x must be "Fast" or 7, not "fast"`,
		"fix": "write Fast",
	}
}

test_a_long_enum_is_cut if contains(_finding({"keyword": "enum", "expected": numbers.range(1, 30), "found": 0}).message, "one of 20 more")

test_false_is_a_value if _finding({"keyword": "enum", "expected": [true], "found": false}).message == "x must be true, not false"

test_null_under_an_enum if _finding({"keyword": "enum", "expected": ["a"]}).message == "x is null, which matches no enum"

test_a_listed_value_that_the_release_cannot_match if {
	contains(_finding({"keyword": "enum", "expected": [1], "found": 1}).message, "Kubernetes 1.9 cannot match")
}

test_what_each_alternative_lacks if {
	unmet := [{"path": ["a"], "keyword": "required"}, {"path": ["b"], "keyword": "required"}]
	finding := _finding({"keyword": "oneOf", "found": 0, "alternatives": unmet})
	finding.message == "x meets no alternative of the CRD's oneOf (a is required; or b is required)"
}

test_a_null if {
	_finding({"keyword": "type", "expected": ["integer", "string"], "found": "null"}) == {
		"path": ["spec", "x"], "message": "x must be an integer or a string, not null",
		"fix": "remove it, or set nullable: true in the CRD",
	}
}
