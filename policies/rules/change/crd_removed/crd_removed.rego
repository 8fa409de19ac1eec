# METADATA
# title: A CRD disappears
# description: |
#   Deleting a CRD deletes all its objects, and tools that prune, such as Argo CD and Flux, do so when it leaves the
#   manifests. A CRD with another group or plural is another CRD. The finding is on the old edition.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   operations: [delete]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   size: {type: integer}
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#       - metadata: {name: ponds.example.com}
#       + metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#       -   names: {plural: ponds, kind: Pool}
#       +   names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size: {type: integer}
package lib.crdpolicy.rules.change.crd_removed

import data.lib.crdpolicy.host

findings contains finding if {
	host.object.kind == "CustomResourceDefinition"
	finding := {
		"path": ["metadata", "name"],
		"message": "the CRD is not among the new ones; deleting it deletes all its objects",
		"fix": "keep it, and make an exception once no cluster has such objects",
	}
}
