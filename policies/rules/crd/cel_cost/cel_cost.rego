# METADATA
# title: A validation rule is estimated to cost too much
# description: |
#   The server multiplies the worst cost of a rule by the number of times that its node can occur, and allows
#   10,000,000. A string, list or map without a limit is taken to fill a request of 3 MiB. Older releases estimate more
#   coarsely, so a rule can pass on one release and not on another.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.cel_costs]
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
#                     hosts:
#                       type: array
#       +               maxItems: 16
#                       items:
#                         type: string
#       +                 maxLength: 253
#                         x-kubernetes-validations: [{rule: "self.matches('^[a-z.]+$')"}]
package lib.crdpolicy.rules.crd.cel_cost

import data.lib.crdpolicy.cel_costs
import data.lib.crdpolicy.host
import data.lib.crdpolicy.stored_crd

findings contains finding if {
	some fact in host.facts.cel_costs
	not _kept(fact.path)
	key := fact.path[count(fact.path) - 1]
	finding := {
		"path": fact.path,
		"message": sprintf("the estimated cost of the %s is %s%s", [key, cel_costs.excess(fact), cel_costs.blame(fact)]),
		"fix": cel_costs.fix(fact),
	}
}

_kept(path) if {
	host.target.behaviours.change_keeps_rule_costs
	stored_crd.has_same(path[2], "schema")
}
