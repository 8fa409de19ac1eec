# METADATA
# description: |
#   Lays two editions of a schema over each other. A pair is the old and the new node that govern one place in a resource:
#   {old, new, narrowed, path, field, version}, where narrowed holds the keywords that refuse an old value, path leads to the
#   new node, and field names the place. Places that the editions treat alike have no pair, so a small change costs little.
package lib.crdpolicy.changes

import data.lib.crdpolicy.editions
import data.lib.crdpolicy.host
import data.lib.crdpolicy.narrowing
import data.lib.crdpolicy.paths

# METADATA
# description: The pairs of each version that is served before and after.
pairs := [pair | some level in _levels; some pair in level]

# METADATA
# description: The pairs in which the type is not narrower. A narrower type is all there is to say of a place.
comparable := [pair | some pair in pairs; not "type" in pair.narrowed]

# METADATA
# description: The pairs below which nothing was compared, for their depth.
too_deep := _levels[count(_levels) - 1]

_levels := _descend([_root(old, new) | some [old, new] in editions.lasting])

# METADATA
# description: The pairs of a version of the old edition and another of the new one.
between(old, new) := [pair | some level in _descend([_root(old, new)]); some pair in level]

# METADATA
# description: The place in a message, such as "spec.size in v1".
place(pair) := field(pair, [])

# METADATA
# description: The same for a place below the pair's.
field(pair, steps) := sprintf("%s in %s", [_text(array.concat(pair.field, steps)), pair.version])

_text([]) := "the object"

_text(steps) := strings.replace_n({`["[*]"]`: "[*]", `["*"]`: ".*"}, paths.text(steps)) if steps != []

# METADATA
# description: The path to something in the new node.
at(pair, steps) := array.concat(pair.path, steps)

# METADATA
# description: The declared fields that the old node kept and the new one does not.
lost_fields(pair) := {name | _holds(pair, "object"); some name, _ in pair.old.properties; not child(pair.new, name)}

# METADATA
# description: Whether the old node kept fields that it does not name, and the new one does not.
loses_others(pair) if {
	_holds(pair, "object")
	_other(pair.old)
	not _other(pair.new)
}

# METADATA
# description: The node that governs a field. Undefined if the field is pruned or refused.
child(node, name) := node.properties[name] if {
	is_object(node.properties[name])
} else := _other(node)

_other(node) := node.additionalProperties if {
	is_object(node.additionalProperties)
} else := {} if {
	node.additionalProperties == true
} else := _anything if {
	node[_preserve] == true
	not "additionalProperties" in object.keys(node)
}

# METADATA
# description: Whether the server fills in the field when it is absent.
defaulted(node, name) if node.properties[name]["default"] != null

# METADATA
# description: Whether no resource of the old edition has the field, even once the new edition has filled in its defaults.
never_set(pair, name) if {
	not child(pair.old, name)
	not defaulted(pair.new, name)
}

_preserve := "x-kubernetes-preserve-unknown-fields"

_embedded := "x-kubernetes-embedded-resource"

_anything := {_preserve: true}

# Rego has no recursion. These take 64 levels, several times what real CRDs reach.
_descend(level) := [inner | some part in [[level], a, b, c, d]; some inner in part] if {
	a := _sixteen(level)
	b := _sixteen(a[15])
	c := _sixteen(b[15])
	d := _sixteen(c[15])
}

_sixteen(level) := array.concat(array.concat(a, b), array.concat(c, d)) if {
	a := _four(level)
	b := _four(a[3])
	c := _four(b[3])
	d := _four(c[3])
}

_four(level) := [a, b, c, _next(c)] if {
	a := _next(level)
	b := _next(a)
	c := _next(b)
}

_next(level) := [pair |
	some parent in level
	above := conditions(parent)
	some step in _steps(parent)
	pair := _pair(parent, above, step)
]

_root(old, new) := _compared({
	"old": object.union(_root_as_ever, _node(old.schema.value, editions.old.keeps_unknown)),
	"new": object.union(_root_type, _node(new.schema.value, editions.new.keeps_unknown)),
	"path": new.schema.path, "field": [], "version": new.name,
	"above": [], "keeps_unknown": editions.old.keeps_unknown,
})

_root_type := {"type": "object", _embedded: true, "properties": _implicit}

# What held for a resource whatever its schema said.
_root_as_ever := object.union(_root_type, {"properties": {"metadata": {"properties": {"name": {"minLength": 1, "maxLength": 253}}}}})

_pair(parent, above, step) := _compared({
	"old": old, "new": new,
	"path": at(parent, step.path), "field": array.concat(parent.field, [step.name]), "version": parent.version,
	"above": above, "keeps_unknown": keeps_unknown,
}) if {
	# Where a CRD begins to prune, the topmost loss is the one to tell.
	keeps_unknown := _still_keeps_unknown(parent)
	old := _resource(_node(step.old, keeps_unknown), step.old)
	new := _resource(_node(step.new, editions.new.keeps_unknown), step.old)
	old != new
}

_still_keeps_unknown(pair) := false if {
	loses_others(pair)
} else := pair.keeps_unknown

# A keyword is no narrower if the old node or one of its allOf already said as much.
_compared(pair) := object.union(pair, {"narrowed": intersection({narrowing.keywords(old, pair.new) | some old in premises(pair.old)})})

# METADATA
# description: The node, and the node merged with each part of its allOf. Each holds for all its values.
premises(node) := array.concat([node], [object.union(node, part) | some part in object.get(node, "allOf", [])])

# METADATA
# description: |
#   The new edition's rules, junctors and list keys that can look at the pair's fields, as {text, depth}. The depth is the
#   number of steps of the field that they stand on. Keys that are new, and rules that are proved to hold, are left out.
conditions(pair) := array.concat(pair.above, [{"text": text, "depth": count(pair.field)} |
	some texts in [rules, junctors, keys]
	some text in texts
]) if {
	rules := [entry.rule | some i, entry in pair.new["x-kubernetes-validations"]; not _is_proved(pair, i)]
	junctors := [json.marshal({keyword: pair.new[keyword]}) | some keyword in ["allOf", "anyOf", "oneOf", "not"]]
	keys := [json.marshal({_keys: [key]}) | some key in pair.new[_keys]; key in pair.old[_keys]]
}

_keys := "x-kubernetes-list-map-keys"

# METADATA
# description: What Go has found out about the new node's rule at the index, if it is new.
rule_change(pair, index) := _rule_changes[at(pair, ["x-kubernetes-validations", index, "rule"])]

_is_proved(pair, index) if rule_change(pair, index).holds

_rule_changes := {change.path: change | some change in host.facts.rule_changes}

_steps(pair) := [step | some steps in [_field_steps(pair), _value_steps(pair), _item_steps(pair)]; some step in steps]

_field_steps(pair) := [{"name": name, "path": _field_path(pair.new, name), "old": child(pair.old, name), "new": child(pair.new, name)} |
	_holds(pair, "object")
	some name in {key | some node in [pair.old, pair.new]; some key, _ in node.properties}
]

_field_path(node, name) := ["additionalProperties"] if {
	node.additionalProperties
	not node.properties[name]
} else := ["properties", name]

_value_steps(pair) := [{"name": "*", "path": ["additionalProperties"], "old": _other(pair.old), "new": _other(pair.new)} |
	_holds(pair, "object")
	_either_has(pair, "additionalProperties")
]

_item_steps(pair) := [{"name": "[*]", "path": ["items"], "old": _items(pair.old), "new": _items(pair.new)} |
	_holds(pair, "array")
	_either_has(pair, "items")
]

# A list that preserves unknown fields does so for its items.
_items(node) := object.union(object.get(node, "items", {}), object.filter(node, [_preserve]))

_either_has(pair, keyword) if keyword in (object.keys(pair.old) | object.keys(pair.new))

_holds(pair, type) if {
	not "type" in pair.narrowed
	type in narrowing.types(pair.old)
}

# The node as the target applies it.
_node(schema, keeps_unknown) := object.union(
	{keyword: value | some keyword, value in schema; value != null; not keyword in _ignored},
	{_preserve: true | keeps_unknown},
)

_ignored contains keyword if some keyword in ["description", "title", "example", "externalDocs", "x-kubernetes-map-type"]

_ignored contains "nullable" if not host.target.behaviours.resource_nullable

_ignored contains "x-kubernetes-validations" if not host.target.gates.CustomResourceValidationExpressions

_ignored contains keyword if {
	not host.target.behaviours.resource_structural_schemas
	some keyword in [_embedded, "x-kubernetes-int-or-string"]
}

_ignored contains keyword if {
	not host.target.behaviours.resource_unique_lists
	some keyword in ["x-kubernetes-list-type", "x-kubernetes-list-map-keys"]
}

# A resource has its type and metadata whether or not they are declared. Becoming one is a change of its own.
_resource(node, old) := object.union({"properties": _implicit}, node) if {
	node[_embedded] == true
	old[_embedded] == true
} else := node

_implicit := {
	"apiVersion": {"type": "string"},
	"kind": {"type": "string"},
	"metadata": {"type": "object", _preserve: true, "properties": metadata_fields},
}

# METADATA
# description: The schemas of the fields of any object's metadata that people write.
metadata_fields := {
	"name": {"type": "string"},
	"generateName": {"type": "string"},
	"namespace": {"type": "string"},
	"labels": {"type": "object", "additionalProperties": {"type": "string"}},
	"annotations": {"type": "object", "additionalProperties": {"type": "string"}},
	"finalizers": {"type": "array", "items": {"type": "string"}},
}
