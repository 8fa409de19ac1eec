package lib.crdpolicy.words_test

import data.lib.crdpolicy.words

test_text_is_quoted_and_escaped if words.quote("a\n") == `"a\n"`

test_other_values_are_json if words.quote([1, true]) == "[1,true]"

test_long_text_is_cut if count(words.quote(concat("", ["x" | some _ in numbers.range(1, 500)]))) == 72

test_series if {
	words.either(["a"]) == "a"
	words.either({"b", "a"}) == "a or b"
	words.all_of(["a", "b", "c"]) == "a, b and c"
}

test_span if words.span({"since": "1.9", "plural": "pods"}) == {"since": "1.9"}
