# METADATA
# description: The paths such as .spec.size or .labels['a.io/b'] by which a CRD names a field of its own schema.
package lib.crdpolicy.field_paths

_step := `\.([^.\[\]]+)|\['((?:[^'\\]|\\.)*)'\]`

# METADATA
# description: The names in a path. Undefined if it is malformed.
names(path) := [name |
	some [_, plain, quoted] in regex.find_all_string_submatch_n(_step, path, -1)
	name := concat("", [plain, regex.replace(quoted, `\\(.)`, "$1")])
] if {
	regex.match(sprintf("^(%s)+$", [_step]), path)
}

# METADATA
# description: |
#   The schema of the field that the names lead to, through declared properties and keys of maps. Undefined if there is none.
#   Rego has no recursion, so names after the sixteenth are taken on trust.
field(schema, path) := _four(_four(_four(_four(schema, path, 0), path, 4), path, 8), path, 12)

_four(schema, path, i) := _child(_child(_child(_child(schema, path, i), path, i + 1), path, i + 2), path, i + 3)

_child(schema, path, i) := schema if {
	i >= count(path)
} else := schema.properties[path[i]] if {
	count(schema.properties) > 0
} else := schema.additionalProperties if {
	count(object.get(schema, "properties", {})) == 0
	schema.additionalProperties != null
}
