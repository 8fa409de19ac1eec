# METADATA
# title: The scale subresource cannot use this value
# description: |
#   The values that a CRD's `subresources.scale` points at are checked whatever its schema says.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.scale_faults]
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
#               subresources:
#                 scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     spec: {type: object, properties: {size: {type: integer}}}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - spec: {size: -1}
#       + spec: {size: 0}
package lib.crdpolicy.rules.resource.scale

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains finding if {
	some fault in host.facts.scale_faults
	finding := {
		"path": fault.path,
		"message": sprintf("the CRD's %s leads to %s, which must give %s", [fault.role, mismatch.name(fault.path), _wanted(fault.role)]),
		"fix": "change the value, or leave it out",
	}
}

_wanted(role) := "a string" if {
	role == "labelSelectorPath"
} else := "an integer from 0 to 2147483647"
