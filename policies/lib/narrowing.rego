# METADATA
# description: |
#   Whether a new edition of a schema's node refuses a value that the old one took, keyword by keyword.
#   What lies below the node is not looked at. Where the answer cannot be known, it is yes.
package lib.crdpolicy.narrowing

import data.lib.crdpolicy.host

# METADATA
# description: The keywords of the new node that refuse a value of the old one. A narrower type hides all others.
keywords(old, new) := {"type"} if {
	types(old) - _declared_types(new) != set()
} else := {keyword | some keyword, _ in new; _narrows(keyword, old, new)}

# METADATA
# description: The keywords that this package judges.
judged := {
	"type", "x-kubernetes-int-or-string", "enum", "format", "pattern", "multipleOf",
	"maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum",
	"maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties",
}

# METADATA
# description: The types of the node's values. Here a number is one with a fraction.
types(node) := {_type_of(value) | some value in few} if {
	few := values(node)
} else := _declared_types(node) - {"number"} if {
	_whole(node.multipleOf)
} else := _declared_types(node)

_declared_types(node) := {"integer", "string"} if {
	node["x-kubernetes-int-or-string"] == true
} else := _named(node.type) if {
	node.type != ""
} else := {type | some branch in branches; some type in _named(branch.type)} if {
	branches := object.get(node, "anyOf", object.get(node, "oneOf", []))
	branches != []
	every branch in branches { branch.type }
} else := {"object", "array", "string", "boolean", "integer", "number"}

_named(type) := {"integer", "number"} if {
	type == "number"
} else := {type}

_type_of(value) := "integer" if {
	_whole(value)
} else := type_name(value)

_whole(value) if floor(value) == value

# METADATA
# description: All the values that the node takes, if they are few. Undefined otherwise.
values(node) := [value |
	some value in candidates
	_type_of(value) in _declared_types(node)
	not _refuses(node, value)
] if {
	candidates := _candidates(node)
}

_candidates(node) := node.enum if {
	count(node.enum) > 0
} else := [true, false] if {
	node.type == "boolean"
} else := numbers.range(_least_integer(node), _greatest_integer(node)) if {
	node.type == "integer"
	node.maximum - node.minimum <= 64
}

_refuses(node, value) if {
	some keyword, _ in node
	breaks(keyword, node, value)
}

# METADATA
# description: Whether the value fails the node's keyword.
breaks("enum", node, value) if {
	count(node.enum) > 0
	not value in node.enum
}

breaks("pattern", node, value) if {
	is_string(value)
	not regex.match(node.pattern, value)
}

breaks("multipleOf", node, value) if {
	is_number(value)
	not _divides(node.multipleOf, value)
}

breaks("maximum", node, value) if {
	is_number(value)
	[value, true] > [node.maximum, _inclusive(node, "exclusiveMaximum")]
}

breaks("minimum", node, value) if {
	is_number(value)
	[node.minimum, true] > [value, _inclusive(node, "exclusiveMinimum")]
}

breaks(keyword, node, value) if {
	type_name(value) == _most[keyword]
	count(value) > node[keyword]
}

breaks(keyword, node, value) if {
	type_name(value) == _fewest[keyword]
	count(value) < node[keyword]
}

_most := {"maxLength": "string", "maxItems": "array", "maxProperties": "object"}

_fewest := {"minLength": "string", "minItems": "array", "minProperties": "object"}

default _inclusive(_, _) := true

_inclusive(node, flag) := false if node[flag] == true

_divides(factor, value) if abs(round(value / factor) - (value / factor)) < 1e-9

_narrows(keyword, old, new) := _narrows_format(old, new) if {
	keyword == "format"
} else := [value | some value in few; breaks(keyword, new, value)] != [] if {
	few := values(old)
} else := _tightens(keyword, old, new)

_tightens("enum", _, new) if count(new.enum) > 0

_tightens("pattern", old, new) if {
	"string" in types(old)
	not new.pattern in {object.get(old, "pattern", ""), "", ".*", "^.*"}
	not _is_wider(old, new)
}

_tightens("multipleOf", old, new) if {
	_numeric(old)
	not _always_multiple(old, new.multipleOf)
}

_tightens("maximum", old, new) if {
	_numeric(old)
	not _within_maximum(old, new)
}

_tightens("minimum", old, new) if {
	_numeric(old)
	not _within_minimum(old, new)
}

_tightens(keyword, old, new) if {
	_most[keyword] in types(old)
	not _at_most(keyword, old, new[keyword])
}

_tightens(keyword, old, new) if {
	_fewest[keyword] in types(old)
	new[keyword] > object.get(old, keyword, 0)
	not _at_least(keyword, old, new[keyword])
}

# METADATA
# description: What Go has found out about the new node's pattern, which is that it is wider, a string that is refused now, or neither.
pattern_change(old, new) := _pattern_changes[[object.get(old, "pattern", ""), new.pattern]]

_is_wider(old, new) if pattern_change(old, new).wider

_pattern_changes := {[change.old, change.new]: change | some change in host.facts.pattern_changes}

_numeric(node) if "integer" in types(node)

_always_multiple(old, factor) if _divides(factor, old.multipleOf)

_always_multiple(old, 1) if not "number" in types(old)

_within_maximum(old, new) if {
	[old.maximum, _inclusive(old, "exclusiveMaximum")] <= [new.maximum, _inclusive(new, "exclusiveMaximum")]
}

_within_maximum(old, new) if {
	not "number" in types(old)
	_greatest_integer(old) <= _greatest_integer(new)
}

_within_minimum(old, new) if {
	[new.minimum, _inclusive(old, "exclusiveMinimum")] <= [old.minimum, _inclusive(new, "exclusiveMinimum")]
}

_within_minimum(old, new) if {
	not "number" in types(old)
	_least_integer(old) >= _least_integer(new)
}

_greatest_integer(node) := floor(node.maximum) if {
	_inclusive(node, "exclusiveMaximum")
} else := ceil(node.maximum) - 1

_least_integer(node) := ceil(node.minimum) if {
	_inclusive(node, "exclusiveMinimum")
} else := floor(node.minimum) + 1

_at_most(keyword, old, limit) if old[keyword] <= limit

# Pruning leaves no more fields than are declared.
_at_most("maxProperties", old, limit) if {
	object.filter(old, ["additionalProperties", "x-kubernetes-preserve-unknown-fields"]) == {}
	count(old.properties) <= limit
}

_at_least("minLength", old, 1) if breaks("pattern", old, "")

_at_least("minProperties", old, least) if count({name | some name in old.required}) >= least

_narrows_format(old, new) if {
	"string" in types(old)
	host.target.tables.resource_formats[_format(new)]
	not _format(new) in {"password", _format(old), object.get(_wider_formats, _format(old), "")}
}

_narrows_format(old, new) if {
	host.target.behaviours.resource_number_formats
	_format(old) != new.format
	range := _ranges[[new.type, new.format]]
	keywords_beyond := {keyword | some keyword in ["minimum", "maximum"]; _tightens(keyword, old, range)}
	keywords_beyond != set()
}

_format(node) := replace(object.get(node, "format", ""), "-", "")

_wider_formats := {"uuid3": "uuid", "uuid4": "uuid", "uuid5": "uuid", "isbn10": "isbn", "isbn13": "isbn", "k8sshortname": "k8slongname"}

_ranges := {
	["integer", "int32"]: {"minimum": -2147483648, "maximum": 2147483647},
	["number", "float"]: {"minimum": -3.4028234e38, "maximum": 3.4028234e38},
}
