# METADATA
# title: The Deployment's strategy contradicts itself
# description: |
#   Recreate takes no `rollingUpdate`. A rolling update needs room to move, so `maxSurge` and `maxUnavailable` cannot both
#   be 0.
# custom:
#   effect: rejected
#   triggers: ['apps.DeploymentStrategy.type~^Recreate$', 'apps.RollingUpdateDeployment.maxSurge~^0+%?$']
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
#           strategy:
#             type: Recreate
#       -     rollingUpdate: {maxSurge: 1}
package lib.crdpolicy.rules.workload.deployment_strategy

import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, strategy] in visit.nodes["apps.DeploymentStrategy"]
	strategy.type == "Recreate"
	strategy.rollingUpdate
	finding := {
		"path": array.concat(path, ["rollingUpdate"]),
		"message": "the strategy Recreate takes no rollingUpdate",
		"fix": "remove it, or set it to null to clear it from the live object",
	}
}

findings contains finding if {
	some [path, update] in visit.nodes["apps.RollingUpdateDeployment"]
	regex.match(`^0+%? 0+%?$`, sprintf("%v %v", [update.maxSurge, update.maxUnavailable]))
	finding := {
		"path": array.concat(path, ["maxUnavailable"]),
		"message": "maxSurge and maxUnavailable cannot both be 0",
		"fix": "raise one of them",
	}
}
