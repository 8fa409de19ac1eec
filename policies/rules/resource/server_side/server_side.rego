# METADATA
# title: Server-side apply refuses this custom resource
# description: |
#   A plain write prunes nulls, discards the status and forgives what is unchanged. Server-side apply first reads the
#   whole manifest by the schema, and keeps its nulls. Helm 4 and Flux apply server-side. Where the way to apply was not
#   stated and is taken to be client-side, the finding is a warning.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.server_side_faults]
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
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - size:
#       + size: 3
package lib.crdpolicy.rules.resource.server_side

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains object.union(_verdict, finding) if {
	some fault in host.facts.server_side_faults
	[complaint, fix] := _words(fault)
	finding := {
		"path": fault.path,
		"message": sprintf("%s %s, which server-side apply refuses", [mismatch.name(fault.path), complaint]),
		"fix": fix,
	}
}

_verdict := {} if {
	host.method == "server"
} else := {"effect": "hazard"} if {
	not host.method_stated
}

_words(fault) := ["is null", "remove the key, or give it a value"] if fault.cause == "null"

_words(fault) := ["is not declared by the CRD", "remove it"] if fault.cause == "undeclared"

_words(fault) := ["repeats an earlier item", "remove it, or merge it with the earlier one"] if fault.cause == "duplicate"

_words(fault) := [sprintf("is not of type %s", [fault.expected]), "change the value"] if fault.cause == "type"
