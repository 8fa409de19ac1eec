# METADATA
# title: The progress deadline passes before a pod can be ready
# description: |
#   `progressDeadlineSeconds`, which is 600 unless set, must be greater than `minReadySeconds`.
# custom:
#   effect: rejected
#   triggers: ['apps.DeploymentSpec.minReadySeconds~...', apps.DeploymentSpec.progressDeadlineSeconds]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apps/v1
#         kind: Deployment
#         metadata: {name: web}
#         spec:
#           selector:
#             matchLabels: {app: web}
#           template:
#             metadata:
#               labels: {app: web}
#             spec:
#               containers: [{name: web, image: nginx}]
#           minReadySeconds: 600
#       +   progressDeadlineSeconds: 900
package lib.crdpolicy.rules.workload.progress_deadline

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, spec] in visit.nodes["apps.DeploymentSpec"]
	deadline := _deadline(spec)
	ready := object.get(spec, "minReadySeconds", 0)
	deadline <= ready
	finding := {
		"path": array.concat(path, ["progressDeadlineSeconds"]),
		"message": sprintf("progressDeadlineSeconds is %v, but must be greater than minReadySeconds, which is %v", [deadline, ready]),
		"fix": "raise it",
	}
}

_deadline(spec) := given if {
	given := spec.progressDeadlineSeconds
} else := 600 if {
	host.object.apiVersion != "extensions/v1beta1"
}
