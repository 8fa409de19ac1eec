# METADATA
# title: The storage version does not keep this field
# description: |
#   Without a conversion webhook, the server stores a resource by changing its `apiVersion` and pruning it with the
#   storage version's schema. A field that only the resource's own version declares is gone at once, without a word.
# custom:
#   effect: dropped
#   needs: facts
#   triggers: [facts.lost_in_storage]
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
#                     size: {type: integer}
#             - name: v2
#               served: true
#               storage: false
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size: {type: integer}
#                     depth: {type: integer}
#         ---
#         apiVersion: example.com/v2
#         kind: Pool
#         metadata: {name: main}
#         size: 3
#       - depth: 2
package lib.crdpolicy.rules.resource.lost_in_storage

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains finding if {
	some field in host.facts.lost_in_storage
	finding := {
		"path": field.path,
		"message": sprintf("the resource is stored as %s, which does not declare %s, so the server drops it", [
			field.storage,
			mismatch.name(field.path),
		]),
		"fix": sprintf("remove it, or in the CRD declare it in %s too, store this version, or convert with a webhook", [field.storage]),
		"silent": true,
	}
}
