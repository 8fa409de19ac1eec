# METADATA
# description: How the server's decoder sees a JSON value.
package lib.crdpolicy.values

# METADATA
# description: Whether the value decodes as the type, which is a scalar type or names a structure.
fits(_, "any")

fits(value, "string") if is_string(value)

fits(value, "boolean") if is_boolean(value)

fits(value, "number") if is_number(value)

fits(value, "int32") if _whole(value, 2147483647)

fits(value, "int64") if _whole(value, 9223372036854775807)

fits(value, "int-or-string") if is_string(value)

fits(value, "int-or-string") if _whole(value, 2147483647)

fits(value, "bytes") if base64.is_valid(value)

# Go reads a list of numbers as bytes too.
fits(value, "bytes") if {
	is_array(value)
	every byte in value {
		_whole(byte, 255)
		byte >= 0
	}
}

fits(value, "quantity") if is_number(value)

fits(value, "quantity") if {
	trim_space(value) != ""
	regex.match(`^ *[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)? *$`, value)
}

fits(value, "time") if regex.match(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$`, value)

fits(value, "schema") if is_object(value)

fits(value, type) if {
	is_object(value)
	contains(type, ".")
}

_whole(value, largest) if {
	is_number(value)
	floor(value) == value
	value <= largest
	value >= -1 - largest
}

# METADATA
# description: Whether the server cannot tell the field's value from an absent one.
unset(value, field) if {
	field["in"]
	type_name(value) in {"array", "object"}
	count(value) == 0
}

unset(value, field) if {
	not field["in"]
	not field.pointer
	value in {"", 0, false}
}

# METADATA
# description: Whether the string has the format, which is an entry of target.formats.
has_format(text, format) if {
	count(text) <= object.get(format, "maxLength", count(text))
	not _has_long_part(text, format)
	every pattern in format.patterns {
		regex.match(pattern, text)
	}
}

_has_long_part(text, format) if {
	some from_end, limit in array.reverse(format.maxPartLengths)
	count(array.reverse(split(text, "/"))[from_end]) > limit
}
