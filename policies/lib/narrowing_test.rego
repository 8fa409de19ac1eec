package lib.crdpolicy.narrowing_test

import data.lib.crdpolicy.narrowing

_of(type, old, new) := narrowing.keywords(object.union({"type": type}, old), object.union({"type": type}, new))

# Each row is a type, a wider node, a narrower node, and the keyword that makes it so.
test_each_keyword_in_both_directions if {
	every row in [
		["number", {}, {"maximum": 5}, "maximum"],
		["number", {"maximum": 5}, {"maximum": 4.5}, "maximum"],
		["number", {"maximum": 5}, {"maximum": 5, "exclusiveMaximum": true}, "maximum"],
		["number", {"maximum": 5, "exclusiveMaximum": true}, {"maximum": 4}, "maximum"],
		["number", {}, {"minimum": 0}, "minimum"],
		["number", {"minimum": -1}, {"minimum": 0}, "minimum"],
		["number", {"minimum": 0}, {"minimum": 0, "exclusiveMinimum": true}, "minimum"],
		["integer", {"minimum": 0, "maximum": 3}, {"minimum": 0, "maximum": 3, "exclusiveMinimum": true}, "minimum"],
		["integer", {"minimum": 0, "maximum": 3}, {"minimum": 0, "maximum": 3, "exclusiveMaximum": true}, "maximum"],
		["integer", {"multipleOf": 2}, {"multipleOf": 4}, "multipleOf"],
		["number", {"multipleOf": 0.1}, {"multipleOf": 0.3}, "multipleOf"],
		["string", {"maxLength": 5}, {"maxLength": 0}, "maxLength"],
		["string", {}, {"minLength": 1}, "minLength"],
		["array", {}, {"maxItems": 9}, "maxItems"],
		["array", {"minItems": 1}, {"minItems": 2}, "minItems"],
		["object", {"maxProperties": 2}, {"maxProperties": 1}, "maxProperties"],
		["object", {}, {"minProperties": 1}, "minProperties"],
		["boolean", {}, {"enum": [true]}, "enum"],
	] {
		_of(row[0], row[1], row[2]) == {row[3]}
		_of(row[0], row[2], row[1]) == set()
	}
}

test_other_words_for_the_same_values if {
	every row in [
		["integer", {"maximum": 10, "exclusiveMaximum": true}, {"maximum": 9}],
		["integer", {"minimum": 0, "exclusiveMinimum": true}, {"minimum": 1}],
		["integer", {}, {"multipleOf": 1}],
		["string", {}, {"minLength": 0, "pattern": ".*", "maximum": 3}],
		["string", {"enum": ["a", "bb"]}, {"enum": ["a", "bb"], "maxLength": 2, "minLength": 1}],
		["object", {"required": ["a"]}, {"required": ["a"], "minProperties": 1}],
		["object", {"properties": {"a": {}}}, {"properties": {"a": {}}, "maxProperties": 1}],
	] {
		_of(row[0], row[1], row[2]) == set()
		_of(row[0], row[2], row[1]) == set()
	}
}

test_a_number_that_was_always_whole if narrowing.keywords({"type": "number", "multipleOf": 5}, {"type": "integer"}) == set()

test_number_formats_count_where_they_are_enforced if {
	_of("integer", {}, {"format": "int32"}) == set()
	_of("integer", {}, {"format": "int32"}) == {"format"} with input.target.behaviours.resource_number_formats as true
	bounded := {"minimum": 0, "maximum": 65535}
	_of("integer", bounded, {"format": "int32"}) == set() with input.target.behaviours.resource_number_formats as true
}
