# METADATA
# title: The pattern is not a Go regular expression
# description: |
#   The server uses RE2, which has no look-around, no back-references, no `\u` escapes and no repeat count above 1000. A
#   v1beta1 schema that need not be structural is accepted, and then every string fails the pattern.
# custom:
#   effect: rejected
#   triggers: [schema.pattern]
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
#                     name:
#                       type: string
#       -               pattern: '^(?!kube-)'
#       +               not: {pattern: '^kube-'}
package lib.crdpolicy.rules.crd.invalid_pattern

import data.lib.crdpolicy.host
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.words

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(node, ["pattern"], message, fix) if {
	some node in schemas.using("pattern")
	is_string(node.value.pattern)
	_compiles(node.value.pattern) == false
	message := sprintf("%s is not a regular expression that Go compiles", [words.quote(node.value.pattern)])
	fix := "use RE2's syntax, which has no look-around, back-references or \\u escapes; not: {pattern: ...} can stand for a look-ahead"
}

unstructural contains object.union(schemas.fault(node, ["pattern"], message, "write (?P<name>...)"), span) if {
	not host.target.behaviours.schema_angle_groups
	some node in schemas.using("pattern")
	regex.match(`(^|[^\\])\(\?<\w+>`, node.value.pattern)
	message := sprintf("%s does not know groups of the form (?<name>...)", [host.target.title])
	span := words.span(host.target.spans.schema_angle_groups)
}

# A function's result is cached, and a big CRD repeats a few patterns many times.
_compiles(pattern) := regex.is_valid(pattern)
