# METADATA
# title: A container that never restarts would restart on a resize
# description: |
#   `RestartContainer` needs a pod that restarts its containers. From 1.36 an init container also has to be a sidecar to use
#   it.
# custom:
#   effect: rejected
#   triggers: ['core.ContainerResizePolicy.restartPolicy~^RestartContainer$']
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
#             resizePolicy:
#       -     - {resourceName: memory, restartPolicy: RestartContainer}
#       +     - {resourceName: memory, restartPolicy: NotRequired}
#           restartPolicy: Never
package lib.crdpolicy.rules.pod.resize_policy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	some [path, container] in visit.nodes["core.Container"]
	some index, policy in container.resizePolicy
	policy.restartPolicy == "RestartContainer"
	finding := {
		"path": array.concat(path, ["resizePolicy", index, "restartPolicy"]),
		"message": sprintf("RestartContainer is not allowed in %s", [_obstacle(pod, path, container)]),
		"fix": "use NotRequired",
	}
}

_obstacle(pod, path, container) := "a pod whose restartPolicy is Never" if {
	pod.restartPolicy == "Never"
} else := "an init container that is no sidecar" if {
	host.target.behaviours.init_container_restart_on_resize_refused
	pods.in_init_container(path)
	not pods.is_sidecar(container)
}
