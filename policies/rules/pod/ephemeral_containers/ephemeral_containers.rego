# METADATA
# title: A manifest declares ephemeral containers
# description: |
#   They can only be added to a running pod, as `kubectl debug` does. Neither a new Pod nor a template may have them.
# custom:
#   effect: rejected
#   triggers: [core.PodSpec.ephemeralContainers]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#       -   ephemeralContainers: [{name: debug, image: busybox}]
package lib.crdpolicy.rules.pod.ephemeral_containers

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	host.operation != "existing"
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.ephemeralContainers != []
	finding := {
		"path": array.concat(path, ["ephemeralContainers"]),
		"message": "ephemeral containers can only be added to a running pod",
		"fix": "remove them, and use kubectl debug",
	}
}
