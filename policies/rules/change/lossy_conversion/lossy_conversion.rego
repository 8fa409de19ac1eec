# METADATA
# title: Objects lose fields on their way to another version
# description: |
#   Without a conversion webhook, only `apiVersion` changes between versions, and what the other schema lacks is pruned.
#   That is an error when the other version is the new storage version, or when the webhook is taken away. For a version
#   that is only served it is a warning: the loss comes when a client writes through it.
# custom:
#   effect: dropped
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
#             - name: v1
#               served: true
#               storage: false
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size: {type: integer}
#             - name: v2
#               served: true
#               storage: true
#               schema:
#       -         openAPIV3Schema: {type: object, properties: {count: {type: integer}}}
#       +         openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
package lib.crdpolicy.rules.change.lossy_conversion

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.editions

findings contains finding if {
	not editions.new.converts
	some source in editions.old.versions
	_holds_objects(source)
	some other in editions.new.versions
	other.name != source.name
	severity := _severity(source, other)

	some pair in changes.between(source, other)
	some [steps, loss] in _losses(pair)
	finding := {
		"path": changes.at(pair, steps),
		"severity": severity,
		"message": sprintf("%s, so objects of %s lose data when they are %s", [loss, source.name, _occasion(other)]),
		"fix": "give both versions the same fields, or convert with a webhook",
	}
}

_holds_objects(version) if version.served

_holds_objects(version) if version.storage

# Undefined for a way between two versions that was open before.
_severity(source, other) := "error" if {
	other.storage
	not _was(other, "storage")
} else := "error" if {
	other.served
	editions.old.converts
	source.storage
} else := "warning" if {
	other.served
	not _was(other, "served")
	source.storage
}

_was(version, role) if {
	not editions.old.converts
	editions.old.versions[version.name][role]
}

_losses(pair) := array.concat(
	[[["properties", name], sprintf("there is no %s", [changes.field(pair, [name])])] | some name in changes.lost_fields(pair)],
	[[[], sprintf("%s does not keep other fields", [changes.place(pair)])] | changes.loses_others(pair)],
)

_occasion(version) := "stored" if {
	version.storage
} else := sprintf("read and written as %s", [version.name])
