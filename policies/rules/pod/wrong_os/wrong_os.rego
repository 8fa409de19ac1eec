# METADATA
# title: The field does not apply to the pod's operating system
# description: |
#   Once `os.name` is set, the server refuses the settings of the other system, even when they are false. A `stopSignal`
#   needs a system that has it.
# custom:
#   effect: rejected
#   triggers: [core.PodOS, core.Lifecycle.stopSignal]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           os: {name: windows}
#       -   securityContext: {runAsUser: 1000}
package lib.crdpolicy.rules.pod.wrong_os

import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	some [path, settings] in _settings
	some field in (object.keys(settings) & _foreign[pod.os.name])
	not [field, settings[field]] in _unset
	finding := {
		"path": array.concat(path, [field]),
		"message": sprintf("%s cannot be set for a %s pod", [field, pod.os.name]),
		"fix": "remove it",
	}
}

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	some [path, lifecycle] in visit.nodes["core.Lifecycle"]
	signal := lifecycle.stopSignal
	not _has_signal(pod, signal)
	finding := {
		"path": array.concat(path, ["stopSignal"]),
		"message": sprintf("stopSignal %s is not a signal of the pod's os.name", [words.quote(signal)]),
		"fix": "set os.name, and use a name such as SIGTERM",
	}
}

_settings contains node if some node in visit.nodes["core.PodSpec"]

_settings contains node if some node in visit.nodes["core.PodSecurityContext"]

_settings contains node if some node in visit.nodes["core.SecurityContext"]

_foreign := {
	"linux": {"windowsOptions"},
	"windows": {
		"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "hostIPC", "hostPID",
		"hostUsers", "privileged", "procMount", "readOnlyRootFilesystem", "resources", "runAsGroup", "runAsUser",
		"seLinuxChangePolicy", "seLinuxOptions", "seccompProfile", "shareProcessNamespace", "supplementalGroups",
		"supplementalGroupsPolicy", "sysctls",
	},
}

_unset := {["hostIPC", false], ["hostPID", false], ["sysctls", []]}

_has_signal(pod, signal) if regex.match(_signals[pod.os.name], signal)

_signals := {
	"windows": `^SIG(KILL|TERM)$`,
	"linux": concat("", [
		`^SIG(ABRT|ALRM|BUS|CH?LD|CONT|FPE|HUP|ILL|INT|IOT?|KILL|PIPE|POLL|PROF|PWR|QUIT|SEGV|STKFLT|STOP|SYS|TERM|TRAP|TSTP|`,
		`TTIN|TTOU|URG|USR[12]|VTALRM|WINCH|XCPU|XFSZ|RTMIN(\+([1-9]|1[0-5]))?|RTMAX(-([1-9]|1[0-4]))?)$`,
	]),
}
