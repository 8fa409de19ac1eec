# METADATA
# title: A served version disappears
# description: |
#   Clients and manifests that use the version get 404. Mark it `deprecated` for some releases first.
# custom:
#   effect: hazard
#   severity: error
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
#           - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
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
#       +     - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.change.version_removed

import data.lib.crdpolicy.editions

findings contains finding if {
	some name, version in editions.old.versions
	version.served
	not editions.new.versions[name].served
	not _refused(name)
	finding := {
		"path": _path(name),
		"message": sprintf("version %s is no longer served, so clients and manifests that use it fail", [name]),
		"fix": "keep serving it with deprecated: true, and make an exception once nothing uses it",
	}
}

# change/stored-version-removed tells of these.
_refused(name) if {
	name in editions.stored
	not editions.new.versions[name]
}

_path(name) := array.concat(editions.new.versions[name].path, ["served"]) if {
	editions.new.versions[name]
} else := ["spec", "versions"]
