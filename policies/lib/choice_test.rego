package lib.crdpolicy.choice_test

import data.lib.crdpolicy.choice

test_none if {
	choice.finding(["x"], "it", set(), ["a", "b"]) == {"path": ["x"], "message": "it needs one of a or b", "fix": "set one of them"}
}

test_one if not choice.finding(["x"], "it", {"a"}, ["a", "b"])

test_several if choice.finding(["x"], "it", {"a", "b"}, ["a", "b"]).path == ["x", "b"]

test_empty_values_are_not_given if choice.given({"a": "", "b": [], "c": {}, "d": 0}, ["a", "b", "c", "d", "e"]) == {"c", "d"}
