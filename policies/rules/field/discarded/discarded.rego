# METADATA
# title: The server clears this field
# description: |
#   The field is part of the API, so no validation complains of it, but the server never stores it.
# custom:
#   effect: dropped
#   triggers:
#     - meta.ObjectMeta.clusterName
#     - core.ServiceAccountSecret
#     - core.VolumeResourceRequirements.claims
#     - discovery.Endpoint.deprecatedTopology
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ServiceAccount
#         metadata: {name: builder}
#         secrets:
#       - - {name: token, namespace: ci}
#       + - {name: token}
package lib.crdpolicy.rules.field.discarded

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains object.union(shape.fault(path, [entry.field], message, "remove it"), {"silent": true}) if {
	some entry in host.target.tables.discarded_fields
	some [path, node] in visit.nodes[entry.family]
	shape.given(node, entry.field)
	message := sprintf("%s takes %s here and does not store it", [host.target.title, entry.field])
}
