# METADATA
# title: An admission rule lists what its wildcard already covers
# description: |
#   In `apiGroups`, `apiVersions` and `operations`, `*` stands alone. In `resources`, `*/*` stands alone, and nothing
#   may follow a wildcard that covers it.
# custom:
#   effect: rejected
#   triggers: [admissionregistration.RuleWithOperations, admissionregistration.NamedRuleWithOperations]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingWebhookConfiguration
#         metadata: {name: check}
#         webhooks:
#         - name: check.example.com
#           sideEffects: None
#           clientConfig: {service: {name: check, namespace: shop}}
#           admissionReviewVersions: [v1]
#           rules:
#       -   - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: ["*", CREATE]}
#       +   - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: ["*"]}
package lib.crdpolicy.rules.access.admission_wildcard

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, [key], sprintf("%s has %s beside other entries", [key, wildcard]), "keep one or the other") if {
	some [path, rule] in _rules
	some key, wildcard in {"apiGroups": "*", "apiVersions": "*", "operations": "*", "resources": "*/*"}
	rule[key][1]
	wildcard in rule[key]
}

findings contains shape.fault(path, ["resources", i], sprintf("%s already covers %s", [wildcard, resource]), "remove it") if {
	some [path, rule] in _rules
	not "*/*" in rule.resources
	some i, resource in rule.resources
	some wildcard in _covering(split(resource, "/"), array.slice(rule.resources, i + 1, count(rule.resources)))
	wildcard in array.slice(rule.resources, 0, i)
}

_rules := [node |
	some family in ["admissionregistration.RuleWithOperations", "admissionregistration.NamedRuleWithOperations"]
	some node in visit.nodes[family]
]

_covering([resource, subresource], _) := [concat("/", [resource, "*"]), concat("/", ["*", subresource])]

# The server compares the wildcard only with the last resource that has no subresource.
_covering([resource], later) := ["*"] if {
	resource != "*"
	every other in later {
		contains(other, "/")
	}
}
