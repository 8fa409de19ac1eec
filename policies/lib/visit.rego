# METADATA
# description: |
#   The one visit to every field of the object. This is its definition; the evaluator hands in the same
#   answer from evaluator/internal/visit, and a test there holds the two equal.
package lib.crdpolicy.visit

import data.lib.crdpolicy.host
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.values

# METADATA
# description: |
#   By cause, the fields that fail a check of target.types, each as {path, type, field, value};
#   one of the wrong type also says what was expected.
#   Like the server, it validates nothing in an object that does not decode.
faults := {cause: found |
	some cause, found in object.union(_decoding_faults, _validation_faults)
	found != set()
}

# METADATA
# description: |
#   By family, [path, value] for each structure that the server validates, in no order.
#   The values have no null, unknown or gated-off field, and every field has its right type.
nodes := {family: found |
	some structure in _validated
	family := host.target.types[structure.type].family
	found := {[other.path, _stored_at(other.path)] |
		some other in _validated
		family == host.target.types[other.type].family
	}
}

_decoding_faults := {"wrong-type": _wrong_type, "unknown": _unknown, "gated": _gated, "deprecated": _deprecated}

_validation_faults := {
	"required": _required, "enum": _enum, "format": _format,
	"key-format": _key_format, "range": _range, "duplicate": _duplicate,
}

_fault(member, path, value) := {"path": path, "type": member.type, "field": member.field, "value": value}

_mistyped(member, path, value, expected) := object.union(_fault(member, path, value), {"expected": expected})

_wrong_type contains _mistyped(member, member.path, member.value, tree.field(member)["in"]) if {
	some member in tree.members
	not tree.items(member)
}

_wrong_type contains _mistyped(member, array.concat(member.path, [key]), list, "list") if {
	some member in tree.members
	tree.field(member)["in"] == "map-of-lists"
	is_object(member.value)
	some key, list in member.value
	not type_name(list) in {"array", "null"}
}

_wrong_type contains _mistyped(member, path, value, tree.field(member).type) if {
	some member in tree.members
	some [path, value] in tree.items(member)
	value != null
	not values.fits(value, tree.field(member).type)
}

_unknown contains {"path": array.concat(structure.path, [key]), "type": structure.type, "field": key, "value": value} if {
	some structure in tree.structures
	structure.care != "discarded"
	type := host.target.types[structure.type]
	not type.open
	some key, value in structure.value
	not type.fields[key]
}

_set := [member |
	some member in tree.members
	member.care != "discarded"
	not values.unset(member.value, tree.field(member))
]

_gated contains _fault(member, member.path, member.value) if {
	some member in _set
	tree.field(member).gatedOff
}

_deprecated contains _fault(member, member.path, member.value) if {
	some member in _set
	tree.field(member).deprecated
	not tree.field(member).gatedOff
}

_validated := [structure | _wrong_type == set(); some structure in tree.structures; _is_validated(structure)]

_is_validated(node) if {
	node.care == "validated"
	not array.slice(node.path, 0, 5) in _replaced
}

# A StatefulSet's controller replaces each volume that is named like a claim template, so no server looks at it.
_replaced contains ["spec", "template", "spec", "volumes", i] if {
	host.object.kind == "StatefulSet"
	some i, volume in host.object.spec.template.spec.volumes
	some claim in host.object.spec.volumeClaimTemplates
	volume.name == claim.metadata.name
}

_checked := [member |
	_wrong_type == set()
	some member in _set
	_is_validated(member)
	not tree.field(member).gatedOff
]

_required contains {"path": array.concat(structure.path, [key]), "type": structure.type, "field": key, "value": null} if {
	some structure in _validated
	some key, field in host.target.types[structure.type].fields
	field.required
	not field.gatedOff
	_missing(object.get(structure.value, key, null), field)
}

_missing(null, _)

_missing(value, field) if values.unset(value, field)

_enum contains _fault(member, path, value) if {
	some member in _checked
	allowed := tree.field(member).enum
	some [path, value] in _texts(member)
	not value in allowed
}

_format contains _fault(member, path, value) if {
	some member in _checked
	format := host.target.formats[tree.field(member).format]
	some [path, value] in _texts(member)
	not values.has_format(value, format)
}

# A null in a list of strings decodes as the empty one.
_texts(member) := [[path, text] |
	some [path, value] in tree.items(member)
	text := _text(value, tree.field(member))
]

_text(value, _) := value if is_string(value)

_text(null, field) := "" if [field.type, field["in"]] == ["string", "list"]

_key_format contains _fault(member, array.concat(member.path, [key]), key) if {
	some member in _checked
	format := host.target.formats[tree.field(member).keyFormat]
	some key in object.keys(member.value)
	not values.has_format(key, format)
}

_range contains _fault(member, path, value) if {
	some member in _checked
	bounds := object.filter(tree.field(member), ["min", "max"])
	bounds != {}
	some [path, value] in tree.items(member)
	is_number(value)
	_outside(value, bounds)
}

_outside(value, bounds) if value < bounds.min

_outside(value, bounds) if value > bounds.max

_duplicate contains _fault(member, array.concat(member.path, [index, key]), name) if {
	some member in _checked
	key := tree.field(member).unique
	some index, name in _repeats([object.get(_or_empty(item), key, "") | some item in member.value])
	not array.concat(member.path, [index]) in _replaced
}

# By index, the names that an earlier item already has.
_repeats(names) := {index: name |
	some index, name in names
	not name in {"", null}
	indexes := [i | some i, other in names; other == name]
	indexes[0] != index
}

_or_empty(value) := value if {
	is_object(value)
} else := {}

_stored_at(path) := _or_empty(object.get(_stored, path, null))

_stored := json.remove(host.object, {[sprintf("%v", [step]) | some step in path] | some path in _lost})

_lost contains fault.path if some fault in _unknown

_lost contains array.concat(structure.path, [key]) if {
	some structure in tree.structures
	structure.care != "discarded"
	some key, value in structure.value
	_not_stored(value, host.target.types[structure.type].fields[key])
}

_not_stored(null, _)

_not_stored(_, field) if field.gatedOff
