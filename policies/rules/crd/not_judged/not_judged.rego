# METADATA
# title: The CRD's rules and defaults could not be checked
# description: |
#   A rule could take more memory to compile than there is, or Kubernetes' libraries failed on this input.
#   A server runs the same code, so it may fail there too. The other objects are still checked.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   triggers: [facts.crd_failure, facts.cel_errors]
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
#                     size:
#                       type: integer
#                       x-kubernetes-validations:
#                         - rule: self > 0
#       -                 - message: the type doubles with each step
#       -                   rule: >
#       -                     [self].map(a, {a: a}).map(a, {a: a}).map(a, {a: a}).map(a, {a: a}).map(a, {a: a})
#       -                     .map(a, {a: a}).map(a, {a: a}).map(a, {a: a}).map(a, {a: a}).map(a, {a: a}).map(a, {a: a}) != []
package lib.crdpolicy.rules.crd.not_judged

import data.lib.crdpolicy.host

findings contains finding if {
	failure := host.facts.crd_failure
	finding := {
		"path": [],
		"message": sprintf("checking the CRD's rules and defaults failed: %s", [failure]),
		"fix": "mend any other finding in the CRD first; if this one stays, report it as a bug",
	}
}

findings contains finding if {
	some fault in host.facts.cel_errors
	fault.cause == "intricate"
	finding := {
		"path": fault.path,
		"message": "the expression is not compiled: it has more than 10 map literals with computed keys, and each can double its type",
		"fix": "split it into several rules",
	}
}
