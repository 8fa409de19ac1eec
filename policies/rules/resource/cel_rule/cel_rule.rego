# METADATA
# title: The value fails one of the CRD's validation rules
# description: |
#   From 1.25 each rule of `x-kubernetes-validations` runs on each value of its node, after defaults. An error, such as
#   reading an absent field, counts as a failure. Rules with `oldSelf` do not run on a create unless they set
#   `optionalOldSelf`, and no rule runs while a type is wrong or a required field is missing. From 1.30 an update
#   may keep an unchanged value that fails a rule without `oldSelf`.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.rule_failures]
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
#                       x-kubernetes-validations: [{rule: self % 2 == 1, message: a quorum needs an odd size}]
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - size: 4
#       + size: 5
package lib.crdpolicy.rules.resource.cel_rule

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch
import data.lib.crdpolicy.words

findings contains finding if {
	some failure in host.facts.rule_failures
	finding := {
		"path": failure.path,
		"message": sprintf("%s%s %s", [mismatch.name(failure.path), _change(failure), mismatch.rule_failure(failure)]),
		"fix": _fix(failure),
	}
}

_change(failure) := sprintf(" changes from %s to %s, and", [words.quote(old), words.quote(new)]) if {
	[old, new] := failure.values
	old != new
} else := ", compared with what is stored," if {
	failure.transition
} else := ""

_fix(failure) := "keep the old value; or rename the object, or delete it first, so that it is created anew" if {
	failure.cause == "false"
	failure.transition
} else := sprintf("make this true: %s", [mismatch.rule_text(failure.rule)]) if {
	failure.cause == "false"
	failure.message
} else := "change the value" if {
	failure.cause == "false"
} else := "set what the rule reads, or guard it with has() in the CRD" if {
	failure.cause == "error"
} else := "make the value smaller, or the CRD's rules cheaper"
