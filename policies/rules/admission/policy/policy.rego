# METADATA
# title: A ValidatingAdmissionPolicy denies an object
# description: |
#   The policy runs on the object with its defaults, after any MutatingAdmissionPolicy, and on the pods of a workload.
#   One that needs the user or the authorizer leaves the object unchecked.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.admission]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingAdmissionPolicy
#         metadata: {name: pinned}
#         spec:
#           matchConstraints:
#             resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
#           validations: [{expression: has(object.spec.activeDeadlineSeconds), message: a pod needs a deadline}]
#         ---
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingAdmissionPolicyBinding
#         metadata: {name: pinned}
#         spec: {policyName: pinned, validationActions: [Deny]}
#         ---
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web, namespace: shop}
#         spec:
#           containers:
#             - name: web
#               image: example.com/web:1
#       +   activeDeadlineSeconds: 60
package lib.crdpolicy.rules.admission.policy

import data.lib.crdpolicy.objections

findings contains finding if {
	some finding in objections.of("policy", _fix)
}

_fix := "change the object as the policy asks, or exempt it in the binding"
