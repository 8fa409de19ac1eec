# METADATA
# description: Structures that take exactly one of several fields.
package lib.crdpolicy.choice

import data.lib.crdpolicy.words

# METADATA
# description: The finding for a structure, named by the subject, that has none or several of the options. Undefined if it has one.
finding(path, subject, given, options) := {
	"path": path,
	"message": sprintf("%s needs one of %s", [subject, words.either(options)]),
	"fix": "set one of them",
} if {
	count(given) == 0
} else := several(path, subject, given)

# METADATA
# description: The finding for a structure that has several fields which exclude each other. Undefined if it has fewer than two.
several(path, subject, given) := {
	"path": array.concat(path, [max(given)]),
	"message": sprintf("%s has %s, but takes only one", [subject, words.all_of(given)]),
	"fix": "keep one and remove the rest",
} if {
	count(given) > 1
}

# METADATA
# description: The options that the structure sets. An empty string or list is not set.
given(structure, options) := {name | some name in options; not object.get(structure, name, "") in _empty}

_empty := {"", []}
