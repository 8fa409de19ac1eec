# METADATA
# description: Finds what a misspelt name was meant to be.
package lib.crdpolicy.spelling

# METADATA
# description: |
#   The candidate that differs from the word only in case and separators or, failing that,
#   by one letter added, lost, changed or swapped, or by an ending. Undefined if there is none.
nearest(word, candidates) := min(same) if {
	same := {candidate | some candidate in candidates; _plain(candidate) == _plain(word)}
	same != set()
} else := min(near) if {
	count(word) in numbers.range(3, 63)
	near := {candidate | some candidate in candidates; _one_slip(_plain(word), _plain(candidate))}
	near != set()
} else := min({candidate | some candidate in candidates; _stem(candidate) == _stem(word)})

_plain(word) := lower(strings.replace_n({"_": "", "-": ""}, word))

_stem(word) := regex.replace(_plain(word), `(ies|y|es|s)$`, "")

# Two words are one slip apart when dropping at most one letter from each makes them the same.
_one_slip(a, b) if {
	abs(count(a) - count(b)) <= 1
	_shortened(a) & _shortened(b) != set()
}

_shortened(word) := {concat("", [substring(word, 0, i), substring(word, i + 1, -1)]) |
	some i in numbers.range(0, count(word))
}
