# METADATA
# title: allOf, anyOf, oneOf or not describes a shape
# description: |
#   In a structural schema, junctors may only restrict values. Types, descriptions, defaults, `nullable`,
#   `additionalProperties`, extensions and a property named `metadata` belong outside them, and what a junctor on the root
#   mentions must be declared outside too. The one exception is an `anyOf` of exactly `{type: integer}` and then `{type:
#   string}`.
# custom:
#   effect: rejected
#   triggers: [schema.allOf, schema.anyOf, schema.oneOf, schema.not]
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
#                     port:
#                       x-kubernetes-int-or-string: true
#       -               oneOf: [{type: string}, {type: integer}]
#       +               anyOf: [{type: integer}, {type: string}]
package lib.crdpolicy.rules.crd.junctor

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.schema_visit
import data.lib.crdpolicy.schemas

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(node, [keyword], message, _fix(node, keyword)) if {
	some node in _nested
	some keyword in (object.keys(node.value) & _shaping)
	keywords.said(node.value, keyword)
	not _unnoticed(keyword, node.value[keyword])
	message := sprintf("%s cannot stand inside allOf, anyOf, oneOf or not", [keyword])
}

unstructural contains schemas.fault(node, ["properties", "metadata"], message, "remove it") if {
	some node in _nested
	"metadata" in object.keys(node.value.properties)
	message := "a property named metadata cannot stand inside allOf, anyOf, oneOf or not"
}

unstructural contains schemas.fault(node, [], message, sprintf("declare %s", [paths.text(steps)])) if {
	some root in crds.schemas
	depth := count(root.path)
	some node in _nested
	node.path[depth] in {"allOf", "anyOf", "oneOf", "not"}
	array.slice(node.path, 0, depth) == root.path
	steps := array.slice(node.outside, depth, count(node.outside))
	_first_undeclared(root.value, steps, node.path)
	message := "what a junctor on the root mentions must be declared outside the junctors too"
}

_shaping := {
	"type", "title", "description", "default", "nullable", "additionalProperties",
	"x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string",
	"x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type", "x-kubernetes-validations",
}

_unnoticed("additionalProperties", false) if host.target.behaviours.schema_false_in_junctors

_nested := [node | some node in schema_visit.in_junctors; not paths.parent(node.path) in _int_or_string_lists]

_int_or_string_lists := {array.concat(node.path, ["anyOf"]) |
	some node in schema_visit.uses.anyOf
	[first, second] := node.value.anyOf
	[first.type, second.type] == ["integer", "string"]
	_bare(first)
	_bare(second)
	node.path in {node.outside, array.concat(node.outside, ["allOf", 0])}
}

_bare(half) if object.keys(half) == {"type"}

_bare(half) if keywords.substance(half) == {"type"}

# One finding for each undeclared field, and none for what lies below it.
_first_undeclared(root, steps, path) if {
	steps != []
	object.get(root, steps, "absent") == "absent"
	some own in [["properties", steps[count(steps) - 1]], ["items"]]
	array.slice(steps, count(steps) - count(own), count(steps)) == own
	array.slice(path, count(path) - count(own), count(path)) == own
	is_object(object.get(root, array.slice(steps, 0, count(steps) - count(own)), null))
}

_fix(node, "type") := "for an int-or-string, write exactly anyOf: [{type: integer}, {type: string}]; or else declare the type outside" if {
	node.value.type in {"integer", "string"}
	is_number(node.path[count(node.path) - 1])
} else := "declare the type outside the junctor"

_fix(_, keyword) := "move it outside the junctor, or remove it" if keyword != "type"
