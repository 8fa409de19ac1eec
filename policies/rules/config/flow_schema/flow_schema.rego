# METADATA
# title: The FlowSchema is inconsistent
# description: |
#   A rule needs resources or URLs to match, and a subject the one field that its kind names. `*` stands alone in its list.
#   The precedence 1 belongs to the schema named `exempt`.
# custom:
#   effect: rejected
#   triggers:
#     - flowcontrol.FlowSchema
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: flowcontrol.apiserver.k8s.io/v1
#         kind: FlowSchema
#         metadata: {name: batch}
#         spec:
#           priorityLevelConfiguration: {name: workload-low}
#           rules:
#           - subjects: [{kind: Group, group: {name: batch}}]
#             resourceRules:
#       -     - {verbs: [list], apiGroups: [""], resources: [pods]}
#       +     - {verbs: [list], apiGroups: [""], resources: [pods], namespaces: ["*"]}
package lib.crdpolicy.rules.config.flow_schema

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["spec", "matchingPrecedence"], "only the schema exempt may have the precedence 1", "raise it") if {
	some [path, schema] in visit.nodes["flowcontrol.FlowSchema"]
	schema.spec.matchingPrecedence == 1
	not schema.metadata.name == "exempt"
}

findings contains shape.fault(path, [], "the rule has neither resourceRules nor nonResourceRules", "add one of them") if {
	some [path, rule] in visit.nodes["flowcontrol.PolicyRulesWithSubjects"]
	not rule.resourceRules[0]
	not rule.nonResourceRules[0]
}

findings contains shape.fault(path, ["namespaces"], "the rule needs namespaces or clusterScope", `set namespaces to ["*"] for all`) if {
	some [path, rule] in visit.nodes["flowcontrol.ResourcePolicyRule"]
	not rule.clusterScope
	not rule.namespaces[0]
}

findings contains shape.fault(path, [key], sprintf("%s has * beside other entries", [key]), "keep one or the other") if {
	some family in ["flowcontrol.ResourcePolicyRule", "flowcontrol.NonResourcePolicyRule"]
	some [path, rule] in visit.nodes[family]
	some key, entries in rule
	entries[1]
	"*" in entries
}

findings contains shape.fault(path, [field], message, "set it, and remove any other") if {
	some [path, subject] in visit.nodes["flowcontrol.Subject"]
	field := {"User": "user", "Group": "group", "ServiceAccount": "serviceAccount"}[subject.kind]
	object.keys(subject) != {"kind", field}
	message := sprintf("a subject of kind %s takes %s and nothing else", [words.quote(subject.kind), field])
}
