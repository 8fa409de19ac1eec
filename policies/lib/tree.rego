# METADATA
# description: |
#   The object laid over the target's types. A structure is {path, type, value, care}, where care says how closely
#   the server looks at it: it is "validated", only "decoded", or decoded and then "discarded".
package lib.crdpolicy.tree

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host

# METADATA
# description: Every structure of the object. There is none if the target does not serve its API.
structures := [structure | some level in _levels; some structure in level]

# METADATA
# description: Every known field that has a value, as {path, type, field, value, care}; type and care are its owner's.
members := [member | some structure in structures; some member in _members(structure)]

# Rego has no recursion. A Go test holds that no type of any release is nested deeper than this.
_levels := [l0, l1, l2, l3, l4, l5, l6, l7, l8, l9, l10, l11, l12, l13] if {
	l0 := [{"path": [], "type": _root_type, "value": host.object, "care": "validated"}]
	l1 := _below(l0)
	l2 := _below(l1)
	l3 := _below(l2)
	l4 := _below(l3)
	l5 := _below(l4)
	l6 := _below(l5)
	l7 := _below(l6)
	l8 := _below(l7)
	l9 := _below(l8)
	l10 := _below(l9)
	l11 := _below(l10)
	l12 := _below(l11)
	l13 := _below(l12)
}

_root_type := "meta.v1.Object" if not api.record

_root_type := object.get(api.record, "type", "meta.v1.Object") if api.record.state == "served"

_members(structure) := [member |
	fields := host.target.types[structure.type].fields
	some key, value in structure.value
	value != null
	fields[key]
	member := {
		"path": array.concat(structure.path, [key]),
		"type": structure.type, "field": key, "value": value, "care": structure.care,
	}
]

_below(level) := [{"path": path, "type": spec.type, "value": _structure(value), "care": _care(member.care, spec)} |
	some structure in level
	some member in _members(structure)
	spec := field(member)
	contains(spec.type, ".")
	some [path, value] in items(member)
]

# A null in a list of structures decodes as an empty one.
_structure(null) := {}

_structure(value) := value if is_object(value)

_care(above, spec) := "discarded" if {
	above == "discarded"
} else := "discarded" if {
	spec.gatedOff
} else := object.get(spec, "below", above)

# METADATA
# description: The target's record of a member's field, or of a fault's.
field(member) := host.target.types[member.type].fields[member.field]

# METADATA
# description: The member's single values as [path, value], out of whatever collection its field has.
items(member) := _items(object.get(field(member), "in", ""), member.path, member.value)

_items("", path, value) := [[path, value]]

_items("list", path, value) := _entries(path, value) if is_array(value)

_items("map", path, value) := _entries(path, value) if is_object(value)

_items("map-of-lists", path, value) := [item |
	some [inner, list] in _entries(path, value)
	is_array(list)
	some item in _entries(inner, list)
] if {
	is_object(value)
}

_entries(path, collection) := [[array.concat(path, [key]), value] | some key, value in collection]
