# METADATA
# description: Words for what Go found wrong with a value under a CRD's schema, be it a resource or a default.
package lib.crdpolicy.mismatch

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.words

# METADATA
# description: A short name for the value at the path, such as size or ports[0].
name([]) := "the object"

name(path) := paths.text(array.slice(path, max([i | some i, step in path; is_string(step)]), count(path)))

# METADATA
# description: The finding for a keyword that a value does not meet.
finding(fault) := {
	"path": fault.path,
	"message": sprintf("%s %s%s", [name(fault.path), _complaint(fault), _alternatives(fault)]),
	"fix": _fix(fault),
}

_complaint(fault) := sprintf(_bounds[fault.keyword], [words.quote(fault.expected), words.quote(fault.found)]) if {
	_bounds[fault.keyword]
} else := sprintf(_oddities[fault.keyword], [host.target.title]) if {
	_oddities[fault.keyword]
} else := _particular(fault.keyword, fault)

_bounds := {
	"maximum": "must be at most %s, not %s",
	"minimum": "must be at least %s, not %s",
	"exclusiveMaximum": "must be less than %s, not %s",
	"exclusiveMinimum": "must be greater than %s, not %s",
	"multipleOf": "must be a multiple of %s, not %s",
	"multipleOfFactor": "has multipleOf %s in the CRD, which the server cannot apply to %s: for an integer it must be 1 or more",
	"maxLength": "must have a length of at most %s, not %s",
	"minLength": "must have a length of at least %s, not %s",
	"maxItems": "has too many items: at most %s, not %s",
	"minItems": "has too few items: at least %s, not %s",
	"maxProperties": "has too many fields: at most %s, not %s",
	"minProperties": "has too few fields: at least %s, not %s",
}

_oddities := {
	"itemsNeedArray": "is refused by %s, which takes an object with this key for a schema and wants type: array beside it",
	"arrayNeedsItems": "is refused by %s, which takes an object with type: array for a schema and wants items beside it",
}

_particular("required", _) := "is required"

_particular("additionalProperties", _) := "is not allowed: the CRD sets additionalProperties to false"

_particular("not", _) := "matches what the CRD forbids with not"

_particular("anyOf", _) := "meets no alternative of the CRD's anyOf"

_particular("oneOf", fault) := "meets no alternative of the CRD's oneOf" if {
	fault.found == 0
} else := sprintf("meets %d alternatives of the CRD's oneOf, and must meet only one", [fault.found])

_particular("pattern", fault) := sprintf("must match the pattern %s", [fault.expected])

_particular("range", fault) := sprintf("is %s, which does not fit the format %s", [words.quote(fault.found), fault.expected])

_particular("schema", fault) := sprintf("is refused whatever its value, through a fault in the CRD: %s", [fault.detail])

_particular("format", fault) := sprintf("must be %s (format %s)", [format.looks, fault.expected]) if {
	format := host.target.tables.resource_formats[replace(fault.expected, "-", "")]
} else := sprintf("must have the format %s", [fault.expected])

_particular("type", fault) := sprintf("must be %s, not %s", [words.either(wanted), _type(fault.found)]) if {
	wanted := [_type(type) | some type in fault.expected]
	wanted != []
} else := "must be a string, since the CRD gives it a format"

# A null is left out of the fact.
_particular("enum", fault) := "is null, which matches no enum" if {
	not "found" in object.keys(fault)
} else := sprintf("is %s, which the enum lists, but %s cannot match integers there", [words.quote(fault.found), host.target.title]) if {
	fault.found in fault.expected
} else := sprintf("must be %s, not %s", [words.either(_listed(fault.expected)), words.quote(fault.found)])

_listed(values) := [words.quote(value) | some value in values] if {
	count(values) <= 12
} else := array.concat([words.quote(value) | some value in array.slice(values, 0, 10)], [sprintf("one of %d more", [count(values) - 10])])

_type(type) := object.get(_types, type, sprintf("of the unknown type %q", [type]))

_types := {
	"object": "an object", "array": "a list", "string": "a string", "boolean": "a boolean",
	"integer": "an integer", "number": "a number", "null": "null",
}

_alternatives(fault) := sprintf(" (%s)", [concat("; or ", unmet)]) if {
	fault.found == 0
	unmet := [concat(" ", [name(first.path), _complaint(first)]) | some first in array.slice(fault.alternatives, 0, 5)]
	unmet != []
} else := ""

_fix(fault) := "add it" if {
	fault.keyword == "required"
} else := "remove it" if {
	fault.keyword == "additionalProperties"
} else := "remove it, or set nullable: true in the CRD" if {
	[fault.keyword, fault.found] == ["type", "null"]
} else := "put the value in quotes" if {
	fault.keyword == "type"
	"string" in fault.expected
	fault.found in {"boolean", "integer", "number"}
} else := sprintf("write %s", [near]) if {
	fault.keyword == "enum"
	is_string(fault.found)
	near := spelling.nearest(fault.found, [value | some value in fault.expected; is_string(value)])
} else := "mend the CRD's schema" if {
	fault.keyword in {"schema", "multipleOfFactor"}
} else := "leave this object undeclared in the CRD's schema, or use a later release" if {
	_oddities[fault.keyword]
} else := "change the value, or the CRD's schema"

# METADATA
# description: What to do about a field that pruning removes.
pruned_fix(field) := sprintf("rename it to %s", [spelling.nearest(key, field.declared)]) if {
	key := field.path[count(field.path) - 1]
} else := "remove it, or move it under labels or annotations" if {
	field.metadata
} else := "move it to the top level" if {
	field.home == []
} else := sprintf("move it under %s", [name(field.home)]) if {
	field.home
} else := "remove it, or declare it in the CRD's schema"

# METADATA
# description: The finding for a fault in the apiVersion, kind or metadata of an embedded resource.
embedded(fault) := {
	"path": fault.path,
	"message": sprintf("an embedded resource needs %s", [name(fault.path)]),
	"fix": "add it",
} if {
	fault.missing
} else := {
	"path": fault.path,
	"message": sprintf("%s is not valid in an embedded resource: %s", [name(fault.path), fault.detail]),
	"fix": "write it as for an object of its own",
}

# METADATA
# description: What a validation rule says of a value that does not pass it, to follow the value's name.
rule_failure(failure) := _rule_failure(failure.cause, failure, rule_text(failure.rule))

_rule_failure("false", failure, rule) := sprintf("fails a validation rule: %s", [failure.message]) if {
	failure.message
} else := sprintf("fails the validation rule %s", [rule])

_rule_failure("error", failure, rule) := sprintf("makes the validation rule %s end in an error: %s", [rule, failure.detail])

_rule_failure("cost", failure, rule) := sprintf("makes the validation rule %s cost more than the %d allowed", [rule, failure.limit])

_rule_failure("budget", failure, rule) := sprintf("uses up the %d that all rules together may cost, in %s", [failure.limit, rule])

_rule_failure("time", _, rule) := sprintf("keeps the validation rule %s running until the request times out", [rule])

# METADATA
# description: The text of a rule, on one line.
rule_text(rule) := regex.replace(trim_space(rule), `\s*\n\s*`, " ")
