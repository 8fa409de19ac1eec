# METADATA
# title: A Pod has both a node and scheduling gates
# description: |
#   Scheduling gates hold a pod back from the scheduler, so it cannot already name its node.
# custom:
#   effect: rejected
#   triggers: [core.PodSchedulingGate]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           schedulingGates: [{name: example.com/quota}]
#       -   nodeName: node-1
package lib.crdpolicy.rules.pod.gated_with_node

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	host.object.kind == "Pod"
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.schedulingGates != []
	pod.nodeName != ""
	finding := {
		"path": array.concat(path, ["nodeName"]),
		"message": "nodeName cannot be set while the pod has schedulingGates",
		"fix": "remove one of the two",
	}
}
