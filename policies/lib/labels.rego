# METADATA
# description: Matches label selectors against labels.
package lib.crdpolicy.labels

import data.lib.crdpolicy.words

# METADATA
# description: In words, what the selector asks for and the labels do not give. A null counts as "", as the server decodes it.
unmet(selector, labels) := wrong_labels | wrong_expressions if {
	wrong_labels := {sprintf("%s: %s", [key, words.quote(_text(value))]) |
		some key, value in selector.matchLabels
		not _has(labels, key, [value])
	}
	wrong_expressions := {_phrase(expression) |
		some expression in selector.matchExpressions
		_fails(expression.operator, expression, labels)
	}
}

_text(value) := "" if {
	value == null
} else := value

_has(labels, key, values) if {
	some value in values
	_text(value) == _text(labels[key])
}

# An expression that is malformed in itself is another rule's finding.
_fails("In", expression, labels) if {
	expression.values != []
	not _has(labels, expression.key, expression.values)
}

_fails("NotIn", expression, labels) if _has(labels, expression.key, expression.values)

_fails("Exists", expression, labels) if not expression.key in object.keys(labels)

_fails("DoesNotExist", expression, labels) if expression.key in object.keys(labels)

_phrase(expression) := concat(" ", array.concat(
	[expression.key, expression.operator],
	[words.quote(value) | some value in expression.values],
))
