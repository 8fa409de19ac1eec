# METADATA
# description: The nodes of a CRD's schemas, for the rules that judge them.
package lib.crdpolicy.schemas

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schema_visit

# METADATA
# description: The nodes where the keyword has a value that the target heeds.
using(keyword) := [node | some node in schema_visit.uses[keyword]; keywords.said(node.value, keyword)]

# METADATA
# description: The finding at some steps below a node.
fault(node, steps, message, fix) := {"path": array.concat(node.path, steps), "message": message, "fix": fix}

# METADATA
# description: Whether the node lies outside all junctors, where it describes the shape of a value.
shapes(node) if node.path == node.outside

# METADATA
# description: The embedded resources.
embedded := [node | some node in using("x-kubernetes-embedded-resource"); keywords.on(node.value, "x-kubernetes-embedded-resource")]

# METADATA
# description: The steps from the resource's apiVersion, kind or metadata down to the node, that property first. Undefined elsewhere.
within_meta(node, resource) := array.slice(node.path, depth + 1, count(node.path)) if {
	depth := count(resource.path)
	node.path[depth] == "properties"
	node.path[depth + 1] in {"apiVersion", "kind", "metadata"}
	array.slice(node.path, 0, depth) == resource.path
}

# METADATA
# description: |
#   Whether the server refuses a schema that is not structural.
#   Pruning or an extension asks for that, and v1 unless the stored one is not.
must_be_structural if {
	not crds.legacy
	not host.facts.old_not_structural
}

must_be_structural if {
	not crds.legacy
	using("default") != []
}

must_be_structural if crds.prunes

must_be_structural if {
	host.target.behaviours.resource_structural_schemas
	some name in ["preserve-unknown-fields", "embedded-resource", "int-or-string", "list-type", "list-map-keys"]
	using(concat("", ["x-kubernetes-", name])) != []
}

# METADATA
# description: The faults as findings if the schema must be structural, and otherwise none.
if_structural(faults) := faults if {
	must_be_structural
} else := set()

# METADATA
# description: Each validation rule that the target keeps, as {path, value, schema}.
validations := [{"path": array.concat(node.path, ["x-kubernetes-validations", i]), "value": rule, "schema": node.value} |
	host.target.behaviours.schema_validation_rules
	some node in using("x-kubernetes-validations")
	is_array(node.value["x-kubernetes-validations"])
	some i, rule in node.value["x-kubernetes-validations"]
]

# METADATA
# description: The mappings with fields of their own under a keyword, such as each validation rule, as {node, path, value, types}.
inner_mappings := [{"node": node, "path": array.concat(path, steps), "value": value, "types": types} |
	some keyword, types in keywords.inner_types
	some node in using(keyword)
	path := array.concat(node.path, [keyword])
	some [steps, value] in _mappings(node.value[keyword])
]

_mappings(value) := [[[], value]] if is_object(value)

_mappings(value) := [[[i], item] | some i, item in value; is_object(item)] if is_array(value)

# METADATA
# description: What becomes of a key of this node that the server does not know.
fate(node) := "the server drops it without a word" if {
	node.opaque
} else := "the server drops it, and kubectl's validation refuses it"

# METADATA
# description: The grade of a finding on such a key. Server-side apply reads a schema by its type, and stops there.
unknown_grade(node) := {"effect": "rejected"} if {
	host.method == "server"
	not node.opaque
} else := {"silent": node.opaque}
