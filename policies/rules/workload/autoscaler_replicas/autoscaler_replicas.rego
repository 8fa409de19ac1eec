# METADATA
# title: An autoscaler's bounds or policies are not valid
# description: |
#   `maxReplicas` is at least `minReplicas`. Scaling to zero needs an Object or External metric, since there is no pod
#   left to measure. A list of scaling policies is not empty.
# custom:
#   effect: rejected
#   triggers: [autoscaling.HorizontalPodAutoscalerSpec.minReplicas, autoscaling.HPAScalingRules.policies]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: autoscaling/v2
#         kind: HorizontalPodAutoscaler
#         metadata: {name: web}
#         spec:
#           scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#           minReplicas: 3
#       -   maxReplicas: 2
#       +   maxReplicas: 6
package lib.crdpolicy.rules.workload.autoscaler_replicas

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["maxReplicas"], message, "raise maxReplicas, or lower minReplicas") if {
	some [path, spec] in visit.nodes["autoscaling.HorizontalPodAutoscalerSpec"]
	spec.maxReplicas > 0
	spec.maxReplicas < spec.minReplicas
	message := sprintf("maxReplicas %d is below minReplicas %d", [spec.maxReplicas, spec.minReplicas])
}

findings contains shape.fault(path, ["minReplicas"], "scaling to zero needs an Object or External metric", "add one, or use 1") if {
	host.target.gates.HPAScaleToZero
	not host.object.metadata.annotations["autoscaling.alpha.kubernetes.io/metrics"]
	some [path, spec] in visit.nodes["autoscaling.HorizontalPodAutoscalerSpec"]
	spec.minReplicas == 0
	{metric.type | some metric in spec.metrics} & {"Object", "External"} == set()
}

findings contains shape.fault(path, ["policies"], "policies is empty", "add a policy, or remove the list to get the defaults") if {
	some [path, rules] in visit.nodes["autoscaling.HPAScalingRules"]
	rules.policies == []
}
