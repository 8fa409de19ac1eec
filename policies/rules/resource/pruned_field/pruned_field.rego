# METADATA
# title: The CRD does not declare this field
# description: |
#   The server stores the resource without the field. kubectl and Helm validate by default and refuse the resource
#   first; most controllers do not, and lose the field. A node keeps undeclared fields only with `x-kubernetes-preserve-
#   unknown-fields`, and its declared children prune again. Server-side apply refuses the resource, validation or not.
# custom:
#   effect: dropped
#   needs: facts
#   triggers: [facts.pruned]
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
#                     size: {type: integer, minimum: 1}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - sizes: 3
#       + size: 3
package lib.crdpolicy.rules.resource.pruned_field

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains finding if {
	some field in host.facts.pruned
	not _refused(field)
	finding := {
		"path": field.path,
		"message": sprintf("the CRD does not declare %s; the server drops it, and kubectl's validation refuses it", [mismatch.name(field.path)]),
		"fix": mismatch.pruned_fix(field),
	}
}

findings contains finding if {
	some field in host.facts.pruned
	_refused(field)
	finding := {
		"path": field.path,
		"effect": "rejected",
		"message": sprintf("the CRD does not declare %s, which server-side apply refuses", [mismatch.name(field.path)]),
		"fix": mismatch.pruned_fix(field),
	}
}

_refused(field) if {
	field.unmergeable
	host.method == "server"
}
