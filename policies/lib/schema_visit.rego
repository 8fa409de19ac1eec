# METADATA
# description: |
#   The one visit to every node of a CRD's schemas. This is its definition; the evaluator hands in the same answer from
#   evaluator/internal/visit, and a test there holds the two equal.
#   A node is {path, value, outside, opaque}. outside is its path without the steps into junctors. opaque says that it lies
#   below items or additionalProperties, where neither kubectl's validation nor the server's strict mode looks.
package lib.crdpolicy.schema_visit

import data.lib.crdpolicy.crds

# METADATA
# description: |
#   By keyword, known or not, the nodes that have it, in no order. The bulk of a schema is left out: a description or format
#   that is text, properties and items that are mappings, required names, and a plain type.
#   Under "type" are also the nodes that have none, and those that are no mapping.
uses := {keyword: found |
	some [keyword, _] in _uses
	found := [node | some [other, node] in _uses; keyword == other]
}

# METADATA
# description: The nodes at any depth inside allOf, anyOf, oneOf or not.
in_junctors := [node | some node in _nodes; node.path != node.outside]

_uses := array.concat(
	[[keyword, node] |
		some node in _nodes
		is_object(node.value)
		some keyword, value in object.remove(node.value, ["type"])
		object.get(_ordinary, keyword, "") != type_name(value)
		not _required_names(keyword, value)
	],
	[["type", node] | some node in _nodes; not node.value.type == "string"; not _plain_type(node.value)],
)

_ordinary := {"description": "string", "format": "string", "properties": "object", "items": "object"}

_required_names("required", names) if {
	is_array(names)
	{type_name(name) | some name in names} == {"string"}
}

_plain_type(value) if value.type in {"object", "integer", "number", "boolean"}

_plain_type(value) if {
	value.type == "array"
	is_object(value.items)
}

_roots := [object.union(root, {"outside": root.path, "opaque": false}) | some root in crds.schemas]

# Rego has no recursion, so the levels are unrolled, as far as the reader's limit on nesting.
_nodes := [node | some level in _deeper_256([_roots]); some node in level]

_deeper_256(levels) := _deeper_64(_deeper_64(_deeper_64(_deeper_64(levels))))

_deeper_64(levels) := _deeper_16(_deeper_16(_deeper_16(_deeper_16(levels))))

_deeper_16(levels) := _deeper_4(_deeper_4(_deeper_4(_deeper_4(levels))))

_deeper_4(levels) := _deeper(_deeper(_deeper(_deeper(levels))))

_deeper(levels) := array.concat(levels, [array.concat(_properties(last), _applied(last))]) if {
	last := levels[count(levels) - 1]
	last != []
} else := levels

_properties(level) := [child |
	some node in level
	is_object(node.value.properties)
	some name, value in node.value.properties
	steps := ["properties", name]
	child := {
		"path": array.concat(node.path, steps), "outside": array.concat(node.outside, steps),
		"value": _or_empty(value), "opaque": node.opaque,
	}
]

_applied(level) := [child |
	some node in level
	some keyword in (object.keys(node.value) & {"items", "additionalProperties", "not", "allOf", "anyOf", "oneOf"})
	some child in _children(node, keyword, node.value[keyword])
]

_children(node, keyword, value) := [child] if {
	keyword in {"items", "additionalProperties"}
	is_object(value)
	child := {"path": array.concat(node.path, [keyword]), "outside": array.concat(node.outside, [keyword]), "value": value, "opaque": true}
}

_children(node, "not", value) := [_branch(node, ["not"], value)] if is_object(value)

_children(node, keyword, value) := [_branch(node, [keyword, i], _or_empty(item)) | some i, item in value] if {
	keyword in {"allOf", "anyOf", "oneOf"}
	is_array(value)
}

_branch(node, steps, value) := {"path": array.concat(node.path, steps), "outside": node.outside, "value": value, "opaque": node.opaque}

# A null where a schema belongs decodes as an empty one.
_or_empty(value) := value if {
	value != null
} else := {}
