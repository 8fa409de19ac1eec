# METADATA
# description: Checks of which fields a structure has, for the rules that relate several of them.
package lib.crdpolicy.shape

import data.lib.crdpolicy.words

# METADATA
# description: The finding at some steps below a structure's path.
fault(path, steps, message, fix) := {"path": array.concat(path, steps), "message": message, "fix": fix}

# METADATA
# description: Whether a field that is no pointer has a value. The server takes "", 0, false and [] there for none.
given(node, key) if {
	value := node[key]
	value != ""
	value != 0
	value != false
	value != []
}

# METADATA
# description: The field's value if it is given, and otherwise the server's default.
value_or(node, key, fallback) := node[key] if {
	given(node, key)
} else := fallback

# METADATA
# description: The finding for a structure that does not have exactly one of the fields.
exactly_one(path, node, subject, fields) := _choice(path, subject, fields, [key | some key in fields; given(node, key)])

_choice(path, subject, fields, []) := fault(path, [], sprintf("%s needs %s", [subject, words.either(fields)]), "set one of them")

_choice(path, subject, _, chosen) := fault(path, [chosen[1]], message, "keep one of them") if {
	count(chosen) > 1
	message := sprintf("%s cannot have %s together", [subject, words.all_of(chosen)])
}

# METADATA
# description: The indexes of the items that equal an earlier one. The items of a map are in the order of their keys.
repeats(items) := {index |
	count({item | some item in items}) < count(items)
	ordered := sort([[item, i] | some i, item in items])
	some place, [item, index] in ordered
	ordered[place - 1][0] == item
}

# METADATA
# description: The finding for a selector's requirement whose values do not suit its operator.
operands(path, requirement) := fault(path, ["values"], message, "add one, or use Exists") if {
	requirement.operator in {"In", "NotIn"}
	not given(requirement, "values")
	message := sprintf("the operator %s needs a value", [requirement.operator])
} else := fault(path, ["values"], message, "remove them, or use In") if {
	requirement.operator in {"Exists", "DoesNotExist"}
	given(requirement, "values")
	message := sprintf("the operator %s takes no values", [requirement.operator])
}
