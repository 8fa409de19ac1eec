# METADATA
# title: Unknown fields are kept in a way that the server refuses
# description: |
#   v1 refuses `spec.preserveUnknownFields: true`: a schema says where unknown fields are kept. There
#   `x-kubernetes-preserve-unknown-fields` is either true or absent.
# custom:
#   effect: rejected
#   triggers:
#     - apiextensions.CustomResourceDefinitionSpec.preserveUnknownFields
#     - schema.x-kubernetes-preserve-unknown-fields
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
#       -   preserveUnknownFields: true
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
package lib.crdpolicy.rules.crd.preserve_unknown_fields

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd

findings contains shape.fault(["spec"], ["preserveUnknownFields"], "v1 does not take preserveUnknownFields: true", fix) if {
	not crds.legacy
	crds.spec.preserveUnknownFields
	not stored_crd.keeps_unknown
	fix := sprintf("remove it, and set %s: true in the schema", [_key])
}

findings contains shape.fault(["spec"], ["preserveUnknownFields"], message, "set preserveUnknownFields: false") if {
	not crds.legacy
	stored_crd.still_keeps_unknown
	schemas.using("default") != []
	message := "the stored CRD has preserveUnknownFields: true, which applying this one leaves in place, and which allows no defaults"
}

findings contains schemas.fault(node, [_key], sprintf("%s must be true or absent", [_key]), "remove it") if {
	some node in schemas.using(_key)
	node.value[_key] == false
}

_key := "x-kubernetes-preserve-unknown-fields"
