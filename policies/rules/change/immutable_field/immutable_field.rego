# METADATA
# title: The scope or the kind changes
# description: |
#   The server refuses the update once the CRD is established. The group and the plural make up its name, so a CRD with
#   others is another CRD.
# custom:
#   effect: rejected
#   needs: facts
#   operations: [update]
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
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#       -   scope: Cluster
#       +   scope: Namespaced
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
package lib.crdpolicy.rules.change.immutable_field

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, absent] in [[["spec", "scope"], "Namespaced"], [["spec", "names", "kind"], ""]]
	old := object.get(host.old, path, absent)
	new := object.get(host.object, path, absent)
	old != new
	finding := {
		"path": path,
		"message": sprintf("%s changes from %s to %s, so the server refuses the update", [paths.text(path), words.quote(old), words.quote(new)]),
		"fix": "keep it, or add a CRD of another name and move the objects over",
	}
}
