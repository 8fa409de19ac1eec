# METADATA
# title: A role's rule names no resources, or mixes them with URLs
# description: |
#   A rule covers resources, with both `apiGroups` and `resources`, or else `nonResourceURLs`, which only a ClusterRole
#   can have.
# custom:
#   effect: rejected
#   triggers: [rbac.PolicyRule]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: rbac.authorization.k8s.io/v1
#         kind: Role
#         metadata: {name: reader}
#         rules:
#       - - {resources: [pods], verbs: [get]}
#       + - {apiGroups: [""], resources: [pods], verbs: [get]}
package lib.crdpolicy.rules.access.role_rule

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, [key], sprintf("%s is required in a rule for resources", [key]), fix) if {
	some [path, rule] in visit.nodes["rbac.PolicyRule"]
	not rule.nonResourceURLs[0]
	some key, fix in {"apiGroups": `name the group; that of pods and other core kinds is ""`, "resources": "list them, in the plural"}
	not rule[key][0]
}

findings contains shape.fault(path, ["nonResourceURLs"], message, fix) if {
	some [path, rule] in visit.nodes["rbac.PolicyRule"]
	rule.nonResourceURLs[0]
	[message, fix] := _url_fault(rule)
}

_url_fault(rule) := ["a Role cannot have nonResourceURLs", "move the rule to a ClusterRole"] if {
	host.object.kind == "Role"
} else := ["a rule cannot have both resources and nonResourceURLs", "split it in two"] if {
	some key in ["apiGroups", "resources", "resourceNames"]
	rule[key][0]
}
