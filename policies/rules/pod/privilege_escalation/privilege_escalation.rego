# METADATA
# title: A container forbids the privileges that it asks for
# description: |
#   `privileged` and the capability `CAP_SYS_ADMIN` both imply privilege escalation. The server checks only that spelling of
#   the capability.
# custom:
#   effect: rejected
#   triggers: ['core.SecurityContext.privileged~true', 'core.Capabilities.add~CAP_SYS_ADMIN']
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#             securityContext:
#               privileged: true
#       -       allowPrivilegeEscalation: false
package lib.crdpolicy.rules.pod.privilege_escalation

import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, context] in visit.nodes["core.SecurityContext"]
	context.allowPrivilegeEscalation == false
	finding := {
		"path": array.concat(path, ["allowPrivilegeEscalation"]),
		"message": sprintf("allowPrivilegeEscalation cannot be false with %s", [_grant(context)]),
		"fix": "remove one of the two",
	}
}

_grant(context) := "privileged: true" if {
	context.privileged
} else := "the capability CAP_SYS_ADMIN" if {
	"CAP_SYS_ADMIN" in context.capabilities.add
}
