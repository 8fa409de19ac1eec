# METADATA
# title: An admission policy or its binding is incomplete
# description: |
#   A policy needs a resource rule, and something to validate or audit. A binding cannot both deny and warn, and finds
#   its parameters by name or by selector. The policy's CEL is not compiled here.
# custom:
#   effect: rejected
#   triggers:
#     - admissionregistration.ValidatingAdmissionPolicySpec
#     - admissionregistration.MutatingAdmissionPolicySpec
#     - admissionregistration.ValidatingAdmissionPolicyBindingSpec
#     - admissionregistration.ParamRef
#     - admissionregistration.NamedRuleWithOperations
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingAdmissionPolicyBinding
#         metadata: {name: replicas}
#         spec:
#           policyName: replicas
#       -   validationActions: [Deny, Warn]
#       +   validationActions: [Deny, Audit]
package lib.crdpolicy.rules.access.admission_policy

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["validations"], "the policy has neither validations nor auditAnnotations", "add one") if {
	some [path, policy] in visit.nodes["admissionregistration.ValidatingAdmissionPolicySpec"]
	not shape.given(policy, "validations")
	not shape.given(policy, "auditAnnotations")
}

findings contains shape.fault(path, ["matchConstraints", "resourceRules"], "resourceRules is required", "say what the policy is for") if {
	some family in ["admissionregistration.ValidatingAdmissionPolicySpec", "admissionregistration.MutatingAdmissionPolicySpec"]
	some [path, policy] in visit.nodes[family]
	constraints := policy.matchConstraints
	not shape.given(constraints, "resourceRules")
}

findings contains shape.fault(path, ["validationActions"], "Deny and Warn cannot be used together", "keep one of them") if {
	some [path, binding] in visit.nodes["admissionregistration.ValidatingAdmissionPolicyBindingSpec"]
	"Deny" in binding.validationActions
	"Warn" in binding.validationActions
}

findings contains shape.fault(path, ["validationActions", i], "this action is already listed", "remove it") if {
	some [path, binding] in visit.nodes["admissionregistration.ValidatingAdmissionPolicyBindingSpec"]
	some i in shape.repeats(binding.validationActions)
}

findings contains shape.fault(path, ["resourceNames", i], "this name is already listed", "remove it") if {
	some [path, rule] in visit.nodes["admissionregistration.NamedRuleWithOperations"]
	some i in shape.repeats(rule.resourceNames)
}

findings contains shape.exactly_one(path, reference, "paramRef", ["name", "selector"]) if {
	some [path, reference] in visit.nodes["admissionregistration.ParamRef"]
}
