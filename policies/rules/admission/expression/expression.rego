# METADATA
# title: An expression does not compile
# description: |
#   The server compiles the CEL of admission policies, match conditions and device selectors when they are created.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.expressions]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingAdmissionPolicy
#         metadata: {name: pinned}
#         spec:
#           matchConstraints:
#             resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
#       -   validations: [{expression: "object.spec.priority <="}]
#       +   validations: [{expression: "object.spec.priority <= 5"}]
package lib.crdpolicy.rules.admission.expression

import data.lib.crdpolicy.host

findings contains finding if {
	some fault in host.facts.expressions
	finding := {
		"path": fault.path,
		"message": sprintf("the expression does not compile: %s", [fault.detail]),
		"fix": "correct it, or use only what the target's CEL has",
	}
}
