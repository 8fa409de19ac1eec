# METADATA
# title: A hook sleeps longer than the grace period
# description: |
#   A `sleep` hook must end within the pod's `terminationGracePeriodSeconds`, which is 30 unless set.
# custom:
#   effect: rejected
#   triggers: [core.SleepAction]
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
#             lifecycle:
#               preStop:
#                 sleep: {seconds: 45}
#       +   terminationGracePeriodSeconds: 60
package lib.crdpolicy.rules.pod.sleep_too_long

import data.lib.crdpolicy.visit

findings contains finding if {
	some [_, pod] in visit.nodes["core.PodSpec"]
	grace := object.get(pod, "terminationGracePeriodSeconds", 30)
	some [path, sleep] in visit.nodes["core.SleepAction"]
	sleep.seconds > max([grace, 1])
	finding := {
		"path": array.concat(path, ["seconds"]),
		"message": sprintf("the hook sleeps %v seconds, but the pod's grace period is %v", [sleep.seconds, grace]),
		"fix": "sleep less, or raise terminationGracePeriodSeconds",
	}
}
