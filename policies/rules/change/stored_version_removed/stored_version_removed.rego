# METADATA
# title: A version that objects are stored in is removed
# description: |
#   The server refuses the update while `status.storedVersions` names the version. That is the old storage version, and
#   any earlier one: only an old CRD that was read from the cluster shows those. Before 1.11 the one version cannot
#   change at all.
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
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#       -     - name: v2
#       +     - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size: {type: integer}
package lib.crdpolicy.rules.change.stored_version_removed

import data.lib.crdpolicy.editions
import data.lib.crdpolicy.host

findings contains finding if {
	some name in editions.stored
	not editions.new.versions[name]
	finding := {
		"path": _path,
		"message": sprintf("version %s is removed while objects are stored in it, so the server refuses the update", [name]),
		"fix": "keep it until the objects are rewritten in a new storage version and it is taken out of status.storedVersions",
	}
}

default _path := ["spec", "version"]

_path := ["spec", "versions"] if host.object.spec.versions
