# METADATA
# description: Words for the estimated cost of CEL rules, and for the sizes that drive it.
package lib.crdpolicy.cel_costs

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.words

# METADATA
# description: How far a cost is above its limit.
excess(fact) := sprintf("more than 100 times the limit of %d", [fact.limit]) if {
	fact.cost > 100 * fact.limit
} else := sprintf("%d, above the limit of %d", [fact.cost, fact.limit])

# METADATA
# description: What makes it so, as the end of a sentence.
blame(fact) := sprintf("; %s", [words.all_of([_blame(size) | some size in _chief(fact)])]) if {
	fact.sizes != []
} else := "; it works on a value of unknown size, such as the result of string(), or a field read with ?. or by a reserved word" if {
	fact.cost > _only_if_unknown
} else := ", whatever limits the schema sets"

# An unknown size counts as the greatest 64-bit integer, so no known one comes near this.
_only_if_unknown := 1e17

_blame(size) := sprintf("%s takes %s for unbounded, whatever its maxLength", [host.target.title, _field(size)]) if {
	size.ignored
} else := sprintf("%s has %s %d", [_field(size), size.keyword, size.limit]) if {
	size.limit
} else := sprintf("%s has no %s", [_field(size), size.keyword])

# METADATA
# description: What to do about it.
fix(fact) := "simplify the expression, so that it joins, searches and loops over declared fields only" if {
	fact.sizes == []
} else := sprintf("%s, or simplify the expression", [words.all_of(steps)]) if {
	steps := [_step(size) | some size in _chief(fact); not size.ignored]
	steps != []
} else := "simplify the expression, or move the check into the schema as a pattern"

_step(size) := sprintf("lower %s on %s", [size.keyword, _field(size)]) if {
	size.limit
} else := sprintf("set %s on %s", [size.keyword, _field(size)])

_chief(fact) := array.slice(fact.sizes, 0, 3)

# A node's path goes through spec.versions[i].schema.openAPIV3Schema, and then keywords and names alternate as they may.
_field(size) := regex.replace(trim_prefix(text, "."), `\.(\[|$)`, "$1") if {
	steps := array.slice(size.path, 5, count(size.path))
	text := concat("", [_field_step(steps, i) | some i, _ in steps])
}

_field_step(steps, i) := concat("", [".", paths.text([steps[i]])]) if {
	_is_name(steps, i)
} else := {"properties": "", "items": "[*]", "additionalProperties": ".*"}[steps[i]]

# A field may itself be called properties, so a step is a name if an odd number of that word stands right before it.
_is_name(steps, i) if {
	others := [j | some j, step in array.slice(steps, 0, i); step != "properties"]
	((i - 1) - max(array.concat(others, [-1]))) % 2 == 1
}
