# METADATA
# title: The list kind is not usable
# description: |
#   `listKind` must differ from `kind`. Its default, the kind with `List` after it, must fit in 63 characters.
# custom:
#   effect: rejected
#   triggers:
#     - apiextensions.CustomResourceDefinitionNames.listKind
#     - apiextensions.CustomResourceDefinitionNames.kind>59
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#       -   names: {plural: pools, kind: Pool, listKind: Pool}
#       +   names: {plural: pools, kind: Pool, listKind: PoolList}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.crd.list_kind

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.shape

findings contains shape.fault(["spec", "names"], ["listKind"], "listKind must differ from kind", "remove it, or add List to it") if {
	shape.given(crds.spec.names, "listKind")
	crds.spec.names.listKind == crds.spec.names.kind
}

findings contains shape.fault(["spec", "names"], ["kind"], message, "shorten it to 59 characters, or set a shorter listKind") if {
	not shape.given(crds.spec.names, "listKind")
	count(crds.spec.names.kind) in {60, 61, 62, 63}
	message := "with List after it, the kind gives a listKind of more than 63 characters"
}
