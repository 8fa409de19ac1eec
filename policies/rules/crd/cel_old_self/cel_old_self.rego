# METADATA
# title: A validation rule cannot have the old value that it asks for
# description: |
#   The server pairs an old value with a new one only through objects, maps and lists of type `map`, so `oldSelf` is
#   refused within any other list. `optionalOldSelf`, even as false, is refused on a rule that does not use `oldSelf`.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.cel_old_self]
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
#                     ports:
#                       type: array
#                       maxItems: 8
#       +               x-kubernetes-validations: [{rule: self == oldSelf}]
#                       items:
#                         type: integer
#       -                 x-kubernetes-validations: [{rule: self == oldSelf}]
package lib.crdpolicy.rules.crd.cel_old_self

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains finding if {
	some use in host.facts.cel_old_self
	finding := {
		"path": use.path,
		"message": sprintf(
			"oldSelf cannot be used within the list %s, whose items have no keys to find their old values by",
			[mismatch.name(use.list)],
		),
		"fix": "move the rule up to the list, or make that an x-kubernetes-list-type: map",
	}
}

findings contains finding if {
	some use in host.facts.cel_old_self
	not use.list
	finding := {
		"path": use.path,
		"message": "optionalOldSelf is set on a rule that does not use oldSelf",
		"fix": "remove optionalOldSelf",
	}
}
