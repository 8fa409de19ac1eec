# METADATA
# title: An embedded resource is declared wrongly
# description: |
#   It must be an object with properties, or one that preserves unknown fields, and no map. It cannot lie in the
#   `apiVersion`, `kind` or `metadata` of a resource.
# custom:
#   effect: rejected
#   triggers: [schema.x-kubernetes-embedded-resource]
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
#                     template:
#                       type: object
#                       x-kubernetes-embedded-resource: true
#       +               x-kubernetes-preserve-unknown-fields: true
package lib.crdpolicy.rules.crd.embedded_resource

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas

findings contains schemas.fault(node, [_key], sprintf("a resource's %s cannot hold an embedded resource", [steps[0]]), "remove it") if {
	some node in schemas.embedded
	some resource in array.concat(crds.schemas, schemas.embedded)
	steps := schemas.within_meta(node, resource)
}

findings contains schemas.fault(node, ["type"], "an embedded resource must be an object", "set type: object") if {
	some node in _shaping
	object.get(node.value, "type", "") != "object"
}

findings contains schemas.fault(node, ["additionalProperties"], "an embedded resource cannot be a map", _keep_all) if {
	some node in _shaping
	keywords.said(node.value, "additionalProperties")
}

findings contains schemas.fault(node, [_key], "an embedded resource needs properties, unless it preserves unknown fields", _keep_all) if {
	some node in _shaping
	not keywords.said(node.value, "properties")
	not keywords.said(node.value, "additionalProperties")
	not keywords.on(node.value, "x-kubernetes-preserve-unknown-fields")
}

_key := "x-kubernetes-embedded-resource"

_keep_all := "declare its properties, or set x-kubernetes-preserve-unknown-fields: true"

_shaping := [node | some node in schemas.embedded; schemas.shapes(node)]
