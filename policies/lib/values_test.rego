package lib.crdpolicy.values_test

import data.lib.crdpolicy.values

_cases := {
	"int32": {"good": [0, -2147483648, 2147483647], "bad": ["1", 1.5, 2147483648, true]},
	"int-or-string": {"good": [80, "http"], "bad": [0.5, []]},
	"bytes": {"good": ["", "YQ==", "YW\nJj", [1]], "bad": ["YQ", "a b", 1, ["a"]]},
	"quantity": {"good": [0.5, "100m", "1Gi", "1e3", ".5"], "bad": ["", "1GB", "1K", "1 Gi", true]},
	"time": {"good": ["0001-01-01T00:00:00Z"], "bad": ["", "2020-01-01", 1]},
	"core.v1.Probe": {"good": [{}], "bad": [[], "a"]},
}

test_fits[type] if {
	some type, case in _cases
	[value | some value in array.concat(case.good, case.bad); values.fits(value, type)] == case.good
}

test_zero_is_unset_unless_the_field_is_a_pointer if {
	values.unset(0, {"type": "int32"})
	not values.unset(0, {"type": "int32", "pointer": true})
	values.unset([], {"type": "string", "in": "list"})
	not values.unset({}, {"type": "core.v1.Probe"})
}

test_has_format if {
	format := {"patterns": ["^a", "z$"], "maxLength": 3}
	values.has_format("abz", format)
	not values.has_format("abcz", format)
	not values.has_format("ab", format)
}

test_parts_count_from_the_end if {
	format := {"patterns": [], "maxPartLengths": [3, 1]}
	{text | some text in ["a", "ab", "abc/a", "abcd/a", "a/ab"]; values.has_format(text, format)} == {"a", "abc/a"}
}
