# METADATA
# title: A setting needs a namespace of the pod's own
# description: |
#   A pod that shares one of the node's namespaces cannot also share processes among its containers, have its own users, or
#   set that namespace's sysctls.
# custom:
#   effect: rejected
#   triggers: [core.PodSpec.shareProcessNamespace, core.PodSpec.hostUsers, core.PodSecurityContext.sysctls]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#       -   hostNetwork: true
#           securityContext:
#             sysctls: [{name: net.core.somaxconn, value: "1024"}]
package lib.crdpolicy.rules.pod.host_namespace

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(array.concat(path, ["shareProcessNamespace"]), "shareProcessNamespace", "hostPID") if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.shareProcessNamespace
	pod.hostPID
}

findings contains _finding(array.concat(path, [field]), "hostUsers: false", field) if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.hostUsers == false
	some field in _need_host_users
	pod[field]
}

findings contains _finding(path, "hostUsers: false", "volumeDevices") if {
	host.target.behaviours.user_namespace_devices_refused
	some [_, pod] in visit.nodes["core.PodSpec"]
	pod.hostUsers == false
	some [path, _] in visit.nodes["core.VolumeDevice"]
}

findings contains _finding(array.concat(path, ["name"]), sprintf("the sysctl %s", [words.quote(sysctl.name)]), field) if {
	host.target.behaviours.host_sysctls_refused
	some [_, pod] in visit.nodes["core.PodSpec"]
	some field, pattern in {"hostNetwork": `^net[./]`, "hostIPC": `^(kernel[./](sem$|shm|msg)|fs[./]mqueue[./])`}
	pod[field]
	some [path, sysctl] in visit.nodes["core.Sysctl"]
	regex.match(pattern, sysctl.name)
}

_need_host_users := {"hostPID", "hostIPC"} if {
	host.target.gates.UserNamespacesHostNetworkSupport
} else := {"hostPID", "hostIPC", "hostNetwork"}

_finding(path, setting, other) := {
	"path": path,
	"message": sprintf("%s cannot be used with %s", [setting, other]),
	"fix": "remove one of the two",
}
