# METADATA
# title: A schema's validation rules together are estimated to cost too much
# description: |
#   The estimated costs of all rules and message expressions of one version may add up to 100,000,000. The finding is on
#   the dearest of them.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.cel_total_costs]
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
#                     name:
#                       type: string
#       +               maxLength: 253
#                       x-kubernetes-validations:
#                         - &costly
#                           rule: "self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*\
#                             ([/][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$|^[*]$|^[.]$')"
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
#                         - *costly
package lib.crdpolicy.rules.crd.cel_total_cost

import data.lib.crdpolicy.cel_costs
import data.lib.crdpolicy.host

findings contains finding if {
	some fact in host.facts.cel_total_costs
	finding := {
		"path": fact.path,
		"message": sprintf(
			"the estimated cost of the schema's %d expressions is %s; this one is the dearest%s",
			[fact.expressions, cel_costs.excess(fact), cel_costs.blame(fact)],
		),
		"fix": cel_costs.fix(fact),
	}
}
