# METADATA
# title: A Windows host-process pod is inconsistent
# description: |
#   Either all containers of a pod are host processes or none is, and such a pod uses the host's network.
# custom:
#   effect: rejected
#   triggers: [core.WindowsSecurityContextOptions.hostProcess]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           securityContext:
#             windowsOptions: {hostProcess: true}
#       +   hostNetwork: true
package lib.crdpolicy.rules.pod.host_process

import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	_has_host_process(pod)
	some [path, container] in visit.nodes["core.Container"]
	not _is_host_process(container, pod)
	finding := {
		"path": path,
		"message": "another container of the pod is a host process, so this one must be too",
		"fix": "set windowsOptions.hostProcess once, in the pod's securityContext",
	}
}

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	some [path, container] in visit.nodes["core.Container"]
	container.securityContext.windowsOptions.hostProcess != pod.securityContext.windowsOptions.hostProcess
	finding := {
		"path": array.concat(path, ["securityContext", "windowsOptions", "hostProcess"]),
		"message": "hostProcess differs from the pod's",
		"fix": "remove it",
	}
}

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	_has_host_process(pod)
	not pod.hostNetwork
	finding := {
		"path": array.concat(path, ["hostNetwork"]),
		"message": "a host-process pod needs the host's network",
		"fix": "set hostNetwork: true",
	}
}

_has_host_process(pod) if {
	some container in pods.containers(pod)
	_is_host_process(container, pod)
}

_is_host_process(container, pod) if {
	some holder in [container, pod]
	holder.securityContext.windowsOptions.hostProcess
}
