# METADATA
# title: An unmasked /proc is not granted
# description: |
#   Before 1.33 the server silently resets `procMount` to Default. From then on, Unmasked needs a user namespace.
# custom:
#   effect: rejected
#   triggers: [core.SecurityContext.procMount]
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
#             securityContext: {procMount: Unmasked}
#       +   hostUsers: false
package lib.crdpolicy.rules.pod.proc_mount

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains gates.dropped(array.concat(path, ["procMount"]), "this procMount", "ProcMountType") if {
	not host.target.gates.ProcMountType
	some [path, context] in visit.nodes["core.SecurityContext"]
	not context.procMount in {"", "Default"}
}

findings contains finding if {
	host.target.gates.ProcMountType
	host.target.behaviours.unmasked_proc_needs_user_namespace
	some [_, pod] in visit.nodes["core.PodSpec"]
	object.get(pod, "hostUsers", true)
	some [path, context] in visit.nodes["core.SecurityContext"]
	context.procMount == "Unmasked"
	finding := {
		"path": array.concat(path, ["procMount"]),
		"message": "procMount Unmasked needs a user namespace",
		"fix": "set hostUsers: false on the pod",
	}
}
