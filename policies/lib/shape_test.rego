package lib.crdpolicy.shape_test

import data.lib.crdpolicy.shape

test_zero_values_are_not_given if {
	node := {"text": "", "number": 0, "flag": false, "list": [], "structure": {}, "name": "a"}
	{key | some key in object.keys(node); shape.given(node, key)} == {"structure", "name"}
}

test_value_or if [shape.value_or({"a": ""}, "a", "x"), shape.value_or({"a": "b"}, "a", "x")] == ["x", "b"]

test_one_is_no_fault if not shape.exactly_one([], {"a": 1}, "it", ["a", "b"])

test_none if shape.exactly_one(["x"], {}, "it", ["a", "b"]) == {"path": ["x"], "message": "it needs a or b", "fix": "set one of them"}

test_two if {
	shape.exactly_one(["x"], {"a": 1, "b": {}}, "it", ["a", "b"]) == {
		"path": ["x", "b"],
		"message": "it cannot have a and b together",
		"fix": "keep one of them",
	}
}

test_repeats if shape.repeats(["a", "b", "a", "a"]) == {2, 3}
