# METADATA
# description: Words for the faults that the visit finds in single fields.
package lib.crdpolicy.fields

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.words

# METADATA
# description: Whether the server decodes the object by its types. The oldest keep a custom resource's metadata as sent.
decoded if api.record

decoded if host.target.behaviours.resource_typed_metadata

# METADATA
# description: The finding for a field that its type lacks. Undefined where nothing comes of it.
unknown(fault) := {
	"path": fault.path,
	"effect": "client",
	"message": sprintf("%s reads %s as %s, but kubectl's validation refuses it", [host.target.title, fault.field, meant]),
	"fix": sprintf("write %s", [meant]),
} if {
	host.target.behaviours.keys_ignore_case
	some meant, _ in host.target.types[fault.type].fields
	lower(meant) == lower(fault.field)
} else := object.union(explained, {"path": fault.path, "message": message}) if {
	not _harmless_null(fault)
	explained := _explain(fault, host.target.types[fault.type])
	message := concat("; ", array.concat([explained.message, _consequence], loss(fault)))
}

# METADATA
# description: What goes with the field when it is dropped, as a list of no sentence or one.
loss(fault) := [sentence |
	sentence := host.target.tables.losses[concat(".", [host.target.types[fault.type].family, fault.field])]
]

_consequence := "the server drops it, and kubectl's validation refuses it"

# Before the server took validation over, kubectl passed over keys without a value.
_harmless_null(fault) if {
	fault.value == null
	not host.target.behaviours.strict_field_validation
}

_explain(fault, type) := object.union(words.span(span), _other_release(fault.field, span)) if {
	span := type.elsewhere[fault.field]
} else := {
	"message": sprintf("unknown field %s (did you mean %s?)", [words.quote(fault.field), meant]),
	"fix": sprintf("rename it to %s", [meant]),
} if {
	meant := spelling.nearest(fault.field, object.keys(type.fields))
} else := {
	"message": sprintf("%s does not belong here", [fault.field]),
	"fix": sprintf("move it under %s", [words.either(homes)]),
} if {
	homes := _homes(fault)
	count(homes) in {1, 2, 3}
} else := {"message": sprintf("unknown field %s", [words.quote(fault.field)]), "fix": "remove it"}

_other_release(name, span) := {
	"message": sprintf("%s was removed after %s", [name, span.until]),
	"fix": "remove it",
} if {
	to_number(split(span.until, ".")[1]) < host.target.minor
} else := {
	"message": sprintf("%s arrives in %s%s", [name, span.since, _gated_since(span)]),
	"fix": sprintf("remove it, or require %s or later", [span.since]),
} if {
	span.since
} else := {"message": sprintf("%s is not a field in %s", [name, host.target.title]), "fix": "remove it"}

_gated_since(span) := sprintf(" (behind a gate from %s)", [span.gatedSince]) if {
	span.gatedSince
} else := ""

# A key that is indented wrongly belongs one level down or up.
_homes(fault) := below | above if {
	here := paths.parent(fault.path)
	below := {paths.text(array.concat(here, [name])) |
		some name, field in host.target.types[fault.type].fields
		not field.below
		host.target.types[field.type].fields[fault.field]
	}
	above := {paths.text(path) |
		path := _owner(here)
		path != []
		host.target.types[_type_at[path]].fields[fault.field]
	}
}

_owner(path) := paths.parent(paths.parent(path)) if {
	is_number(path[count(path) - 1])
} else := paths.parent(path)

_type_at := {structure.path: structure.type | some structure in tree.structures}

# METADATA
# description: The field's name in a message, such as "name" or "args[2]".
name(fault) := fault.field if {
	fault.path[count(fault.path) - 1] == fault.field
} else := paths.text(array.slice(fault.path, count(fault.path) - 2, count(fault.path)))

# METADATA
# description: The finding for a value that does not decode as fault.expected, which is a type, "list" or "map".
wrong_type(fault) := {
	"path": fault.path,
	"message": sprintf("%s must be %s, not %s", [name(fault), expected, _shown(fault.value)]),
	"fix": _mend_type(fault.value, fault.expected, expected),
} if {
	expected := object.get(_type_words, fault.expected, "a mapping")
}

_type_words := {
	"string": "a string", "boolean": "true or false", "number": "a number", "list": "a list",
	"int32": "a 32-bit integer", "int64": "an integer", "int-or-string": "an integer or a string",
	"bytes": "base64 text", "quantity": "a quantity such as 500m or 1Gi", "time": "a time such as 2024-01-31T12:00:00Z",
}

_shown(value) := "a list" if {
	is_array(value)
} else := "a mapping" if {
	is_object(value)
} else := sprintf("the %s given", [type_name(value)]) if {
	host.object.kind == "Secret"
} else := sprintf("the %s %s", [type_name(value), words.quote(value)])

_mend_type(value, type, expected) := "put the value in quotes; YAML reads yes, no, on and off as booleans too" if {
	type == "string"
	is_boolean(value)
} else := "put the value in quotes" if {
	type == "string"
	is_number(value)
} else := "take the quotes away" if {
	regex.match(_quoted[type], value)
} else := "encode the value as base64, or move it to stringData" if {
	[type, host.object.kind] == ["bytes", "Secret"]
} else := "start each item with a dash" if {
	type == "list"
} else := sprintf("write %s", [expected])

_quoted := {"int32": `^-?\d+$`, "int64": `^-?\d+$`, "number": `^-?[\d.]+$`, "boolean": `^(?i:true|false)$`}
