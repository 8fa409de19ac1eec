# METADATA
# title: An autoscaler's target has no API group
# description: |
#   Older releases guess the group of `scaleTargetRef`. Newer ones want it in `apiVersion`, except for a
#   ReplicationController.
# custom:
#   effect: rejected
#   triggers: [autoscaling.HorizontalPodAutoscalerSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: autoscaling/v2
#         kind: HorizontalPodAutoscaler
#         metadata: {name: web}
#         spec:
#       -   scaleTargetRef: {kind: Deployment, name: web}
#       +   scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#           maxReplicas: 6
package lib.crdpolicy.rules.workload.autoscaler_target

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union(finding, words.span(host.target.spans.scale_target_group_optional)) if {
	not host.target.behaviours.scale_target_group_optional
	some [path, spec] in visit.nodes["autoscaling.HorizontalPodAutoscalerSpec"]
	spec.scaleTargetRef.kind != "ReplicationController"
	not regex.match(`^[^/]+/[^/]*$`, object.get(spec.scaleTargetRef, "apiVersion", ""))
	message := sprintf("%s wants a group and a version in the target's apiVersion", [host.target.title])
	finding := shape.fault(path, ["scaleTargetRef", "apiVersion"], message, "write both, as in apps/v1")
}
