# METADATA
# description: Pieces of messages.
package lib.crdpolicy.words

# METADATA
# description: A user's value, quoted if it is text and cut short if it is long.
quote(value) := sprintf("%q", [_clip(value)]) if {
	is_string(value)
} else := _clip(json.marshal(value))

_clip(text) := text if {
	count(text) <= 70
} else := concat("", [substring(text, 0, 67), "..."])

# METADATA
# description: The items as "a, b or c".
either(items) := _series(items, "or")

# METADATA
# description: The items as "a, b and c".
all_of(items) := _series(items, "and")

_series(items, conjunction) := text if {
	list := [item | some item in items]
	last := count(list) - 1
	last > 0
	text := sprintf("%s %s %s", [concat(", ", array.slice(list, 0, last)), conjunction, list[last]])
} else := concat("", items)

# METADATA
# description: The ends of a span of releases, as the keys that a finding takes.
span(record) := object.filter(record, ["since", "until"])
