# METADATA
# title: A keyword of the schema has a value of the wrong type
# description: |
#   The server cannot decode the CRD. The usual causes are habits from other dialects: a list under `type`, `required:
#   true` on a property, or a number under `exclusiveMinimum`.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceValidation]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size:
#                       type: integer
#       -               exclusiveMinimum: 0
#       +               minimum: 0
#       +               exclusiveMinimum: true
package lib.crdpolicy.rules.crd.keyword_type

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schema_visit
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.values
import data.lib.crdpolicy.words

findings contains object.union(_finding(node.path, [keyword], value, type), _habit(keyword, type_name(value))) if {
	some [node, keyword, type] in _known
	value := node.value[keyword]
	not _fits(value, type)
}

findings contains _finding(node.path, [keyword, i], item, type) if {
	some [node, keyword, list_type] in _known
	type := _item_types[list_type]
	is_array(node.value[keyword])
	some i, item in node.value[keyword]
	not _fits(item, type)
}

findings contains _finding(inner.path, [name], value, type) if {
	some inner in schemas.inner_mappings
	some name, value in inner.value
	type := inner.types[name]
	not _fits(value, type)
	not keywords.to_come(name)
}

findings contains schemas.fault(node, [], message, "write a schema, such as {type: string}") if {
	some node in schema_visit.uses.type
	not is_object(node.value)
	message := sprintf("a schema must be a mapping, not %s", [words.quote(node.value)])
}

# Where a schema must be structural, its lack of items is refused.
findings contains object.union(fault, {"effect": "dropped"}) if {
	not schemas.must_be_structural
	some node in schema_visit.uses.items
	type_name(node.value.items) in {"string", "number", "boolean"}
	fault := schemas.fault(node, ["items"], "items is no schema, so the server drops it", "write one, such as {type: string}")
}

_known := [[node, keyword, type] |
	some keyword, nodes in schema_visit.uses
	type := keywords.types[keyword]
	type != "any"
	not keywords.to_come(keyword)
	some node in nodes
]

_item_types := {"[]string": "string", "[]schema": "schema"}

_fits(value, type) if {
	value == null
} else if {
	startswith(type, "[]")
	is_array(value)
} else if {
	type == "schema-or-boolean"
	type_name(value) in {"object", "boolean"}
} else if {
	values.fits(value, type)
}

_finding(path, steps, value, type) := fields.wrong_type({
	"path": array.concat(path, steps), "field": steps[0],
	"value": value, "expected": regex.replace(type, `^\[\].*`, "list"),
})

_habit(keyword, given) := {"fix": fix} if {
	fix := {
		"type": {"array": "name one type, with nullable: true or x-kubernetes-int-or-string: true if you need those"},
		"required": {"boolean": "list the property's name under its parent's required"},
		"exclusiveMinimum": {"number": "put the number under minimum, and set exclusiveMinimum: true"},
		"exclusiveMaximum": {"number": "put the number under maximum, and set exclusiveMaximum: true"},
	}[keyword][given]
} else := {}
