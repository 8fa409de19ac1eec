# METADATA
# description: |
#   What the rules about updates of built-in kinds share. Each of `all` is one way to apply: its `method`, the `stored`
#   object with its defaults, the `result` of the merge, and the `changes` between the two.
package lib.crdpolicy.updates

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths

outcomes := host.facts.updates

# METADATA
# description: Takes pairs of a method and a finding. What only a way to apply that is not the object's own brings is a warning.
graded(found) := own if {
	own := {finding | some [method, finding] in found; method == host.method}
	count(own) > 0
} else := {_as_warning(method, finding) | some [method, finding] in found}

_as_warning(method, finding) := object.union(finding, {
	"effect": "hazard",
	"severity": "warning",
	"message": sprintf("if it is applied %s-side, %s", [method, finding.message]),
})

# METADATA
# description: Whether a path is the dotted pattern or lies below it. In a pattern, * stands for any step.
below(path, pattern) if {
	steps := split(pattern, ".")
	count(path) >= count(steps)
	every i, step in steps {
		step in {"*", path[i]}
	}
}

# METADATA
# description: A change as the start of a sentence, with both values where they are short and no secret.
words(change) := sprintf("%s changes", [paths.text(change.path)]) if {
	host.object.kind == "Secret"
	change.path[0] == "data"
} else := sprintf("%s changes from %s to %s", [paths.text(change.path), _side(change, "old"), _side(change, "new")])

_side(change, side) := _value(change[side]) if {
	side in object.keys(change)
} else := "nothing"

_value(value) := sprintf("a list of %d", [count(value)]) if {
	is_array(value)
	not _is_short_and_flat(value)
} else := "a value that the server gave it" if {
	{"192.0.2.255", "uid-of-the-job"}[value]
} else := json.marshal(value) if {
	count(json.marshal(value)) <= 80
} else := "a long value"

_is_short_and_flat(list) if {
	count(json.marshal(list)) <= 80
	every item in list {
		not is_object(item)
	}
}

# METADATA
# description: The finding for a change that the server refuses.
refusal(change, why, advice) := {
	"path": change.path,
	"message": sprintf("%s, %s", [words(change), why]),
	"fix": _advice[advice],
}

_advice := {
	"recreate": "keep the old value; or rename the object, or delete it before it is applied",
	"orphan": concat(" ", [
		"keep the old value; or rename the object; or delete it with --cascade=orphan first,",
		"so that the new one adopts the pods that it selects",
	]),
	"rerun": "give the Job a new name, make it a hook, or delete it before it is applied",
	"migrate": "keep the old value; or make a new object under another name, and move the data",
}
