# METADATA
# description: Paths into a manifest, as lists of keys and indexes.
package lib.crdpolicy.paths

# METADATA
# description: The path as users read it, such as spec.ports[0].name or metadata.labels["a.io/b"].
text(path) := trim_prefix(concat("", [_step(step) | some step in path]), ".")

_step(step) := sprintf("[%d]", [step]) if {
	is_number(step)
} else := concat("", [".", step]) if {
	regex.match(`^[A-Za-z_$][A-Za-z0-9_$-]*$`, step)
} else := sprintf("[%q]", [step])

# METADATA
# description: The path without its last step.
parent(path) := array.slice(path, 0, count(path) - 1)
