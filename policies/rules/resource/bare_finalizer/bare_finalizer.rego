# METADATA
# title: A finalizer has no domain
# description: |
#   A custom resource may have such a finalizer, unlike a built-in object, but from 1.29 the server warns of it: two
#   controllers that pick the same name remove each other's.
# custom:
#   effect: hazard
#   needs: facts
#   triggers: [facts.finalizers]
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
#         metadata:
#           name: main
#       -   finalizers: [drain]
#       +   finalizers: [example.com/drain]
package lib.crdpolicy.rules.resource.bare_finalizer

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	some i, name in host.facts.finalizers
	is_number(i)
	is_string(name)
	not contains(name, "/")
	not name in {"kubernetes", "orphan", "foregroundDeletion"}
	finding := {
		"path": ["metadata", "finalizers", i],
		"message": sprintf("the finalizer %s is not of the form domain/name, and draws a warning", [words.quote(name)]),
		"fix": "rename it here and in its controller, as in example.com/cleanup",
	}
}
