# METADATA
# title: additionalProperties is not allowed here
# description: |
#   A node has either `properties` or a schema or `false` under `additionalProperties`, not both. The root of a structural
#   schema has no `additionalProperties` at all. Before 1.11 it may only be `true`.
# custom:
#   effect: rejected
#   triggers: [schema.additionalProperties]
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
#                     spec:
#                       type: object
#       -               additionalProperties: false
#                       properties:
#                         size: {type: integer}
package lib.crdpolicy.rules.crd.additional_properties

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.words

findings contains object.union(schemas.fault(node, [_key], message, "remove it"), words.span(host.target.spans.schema_typed_maps)) if {
	not host.target.behaviours.schema_typed_maps
	some node in _closed
	message := sprintf("%s takes only true for additionalProperties", [host.target.title])
}

findings contains schemas.fault(node, [_key], "properties and additionalProperties exclude each other", fix) if {
	host.target.behaviours.schema_typed_maps
	some node in _closed
	keywords.said(node.value, "properties")
	fix := "remove additionalProperties; a CRD that prunes drops undeclared fields anyway"
}

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(root, [_key], "the root of a structural schema cannot have additionalProperties", fix) if {
	some root in crds.schemas
	keywords.said(root.value, _key)
	not _mixed(root.value)
	fix := "remove it, or use x-kubernetes-preserve-unknown-fields: true"
}

_key := "additionalProperties"

_closed := [node | some node in schemas.using(_key); node.value[_key] != true]

_mixed(schema) if {
	schema[_key] != true
	keywords.said(schema, "properties")
}
