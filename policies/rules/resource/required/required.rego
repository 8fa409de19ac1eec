# METADATA
# title: A field that the CRD requires is missing
# description: |
#   Defaults are filled in first, but not below an object that is absent. From 1.20 a null that is not nullable counts
#   as absent.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.schema_faults]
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
#                     spec:
#                       type: object
#                       required: [size]
#                       properties: {size: {type: integer}}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - spec: {}
#       + spec: {size: 3}
package lib.crdpolicy.rules.resource.required

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains _finding(fault) if {
	some fault in host.facts.schema_faults
	fault.keyword == "required"
}

_finding(fault) := {
	"path": fault.path,
	"message": sprintf("%s is required, and a null counts as absent", [mismatch.name(fault.path)]),
	"fix": "give it a value",
} if {
	object.get(host.object, fault.path, "absent") == null
} else := mismatch.finding(fault)
