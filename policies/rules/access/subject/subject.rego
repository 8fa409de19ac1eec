# METADATA
# title: A binding's subject is not valid
# description: |
#   A ServiceAccount has no `apiGroup`, has a plain name, and in a ClusterRoleBinding needs its namespace. Users and
#   groups are in `rbac.authorization.k8s.io`.
# custom:
#   effect: rejected
#   triggers: [rbac.Subject]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: rbac.authorization.k8s.io/v1
#         kind: ClusterRoleBinding
#         metadata: {name: reader}
#         roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
#         subjects:
#       - - {kind: ServiceAccount, name: reader}
#       + - {kind: ServiceAccount, name: reader, namespace: shop}
package lib.crdpolicy.rules.access.subject

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["namespace"], "a ServiceAccount in a ClusterRoleBinding needs a namespace", "set it") if {
	host.object.kind == "ClusterRoleBinding"
	some [path, subject] in visit.nodes["rbac.Subject"]
	subject.kind == "ServiceAccount"
	not shape.given(subject, "namespace")
}

findings contains shape.fault(path, ["apiGroup"], message, "remove apiGroup; the server fills it in") if {
	some [path, subject] in visit.nodes["rbac.Subject"]
	subject.apiGroup != ""
	group := {"ServiceAccount": "", "User": "rbac.authorization.k8s.io", "Group": "rbac.authorization.k8s.io"}[subject.kind]
	subject.apiGroup != group
	message := sprintf("the apiGroup of a %s must be %q, not %s", [subject.kind, group, words.quote(subject.apiGroup)])
}

findings contains shape.fault(path, ["name"], message, sprintf("it must %s", [format.must])) if {
	some [path, subject] in visit.nodes["rbac.Subject"]
	subject.kind == "ServiceAccount"
	subject.name != ""
	format := host.target.formats["dns-subdomain"]
	not values.has_format(subject.name, format)
	message := sprintf("%s is no name of a ServiceAccount", [words.quote(subject.name)])
}
