# METADATA
# title: A default fails a validation rule
# description: |
#   The server runs the rules on and below a node against its default, with `oldSelf` equal to `self`. From 1.30 it runs
#   them once more with no old value.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.default_rule_failures]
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
#                       x-kubernetes-validations: [{rule: self % 2 == 1}]
#       -               default: 2
#       +               default: 3
package lib.crdpolicy.rules.crd.default_cel

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains finding if {
	some failure in host.facts.default_rule_failures
	finding := {
		"path": failure.path,
		"message": sprintf("the default %s", [mismatch.rule_failure(failure)]),
		"fix": _fix(failure),
	}
}

_fix(failure) := "spell out in the default what the rule reads, or guard it with has()" if {
	failure.cause == "error"
} else := "change the default, or the rule"
