# METADATA
# description: Finds what a misspelt name was meant to be.
package lib.crdpolicy.spelling

# METADATA
# description: |
#   The candidate that differs from the word only in case and separators or, failing that,
#   by one letter added, lost, changed or swapped, or by an ending. Undefined if there is none, and among
#   more than 500, so that many faults among many names do not take the product of both in time.
nearest(word, candidates) := _nearest(_plain(word), {candidate: _plain(candidate) | some candidate in candidates}) if {
	count(candidates) <= 500
}

_nearest(word, plain) := min(same) if {
	same := {candidate | some candidate, other in plain; other == word}
	same != set()
} else := min(near) if {
	count(word) >= 3
	count(word) <= 63
	near := _one_slip_away(word, plain)
	near != set()
} else := min({candidate | some candidate, other in plain; startswith(other, stem); _stem(other) == stem}) if {
	stem := _stem(word)
}

_plain(word) := lower(replace(replace(word, "_", ""), "-", ""))

_stem(word) := regex.replace(word, `(ies|y|es|s)$`, "")

# Two words are one slip apart when dropping at most one letter from each makes them the same.
# A slip leaves one end of the word as it was, which rules out most candidates cheaply.
_one_slip_away(word, plain) := near if {
	third := floor(count(word) / 3)
	head := substring(word, 0, third)
	tail := substring(word, count(word) - third, -1)
	near := {candidate |
		some candidate, other in plain
		true in [startswith(other, head), endswith(other, tail)]
		abs(count(word) - count(other)) <= 1
		_shortened(word) & _shortened(other) != set()
	}
}

_shortened(word) := {concat("", [substring(word, 0, i), substring(word, i + 1, -1)]) |
	some i in numbers.range(0, count(word))
}
