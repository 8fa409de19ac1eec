# METADATA
# title: An autoscaler's metric is incomplete or ambiguous
# description: |
#   A metric has the one source that its `type` names. That source has a target value above zero, of a sort that suits
#   it.
# custom:
#   effect: rejected
#   triggers: [autoscaling.MetricSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: autoscaling/v2
#         kind: HorizontalPodAutoscaler
#         metadata: {name: web}
#         spec:
#           scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
#           maxReplicas: 6
#           metrics:
#           - type: Resource
#             resource:
#               name: cpu
#       -       target: {type: Utilization}
#       +       target: {type: Utilization, averageUtilization: 80}
package lib.crdpolicy.rules.workload.autoscaler_metric

import data.lib.crdpolicy.host
import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, [source], sprintf("a metric of type %s needs %s", [metric.type, source]), "add it, or change type") if {
	some [path, metric] in visit.nodes["autoscaling.MetricSpec"]
	source := _sources[metric.type]
	not metric[source]
	not _gated_off(source)
}

findings contains shape.fault(path, [other], sprintf("a metric of type %s cannot have %s", [metric.type, other]), "remove it") if {
	some [path, metric] in visit.nodes["autoscaling.MetricSpec"]
	source := _sources[metric.type]
	metric[source]
	some other in (object.keys(metric) - {"type", source})
}

findings contains shape.exactly_one(target.path, target.values, "the target", target.choices) if {
	some target in _targets
	target.exclusive
}

findings contains shape.fault(target.path, [], sprintf("the target needs %s", [words.either(target.choices)]), "set it") if {
	some target in _targets
	not target.exclusive
	object.filter(target.values, target.choices) == {}
}

findings contains shape.fault(target.path, [key], sprintf("%s must be above zero", [key]), "raise it") if {
	some target in _targets
	some key, value in object.filter(target.node, ["value", "averageValue", "targetValue", "targetAverageValue"])
	quantity.amount(value) <= 0
}

_sources := {"Resource": "resource", "ContainerResource": "containerResource", "Pods": "pods", "Object": "object", "External": "external"}

_gated_off("containerResource") if not host.target.gates.HPAContainerMetrics

# Where each metric keeps its target's values, and which of them it can have. values says only which are set, since zero counts.
_targets := [{"path": array.concat(path, steps), "node": node, "values": present, "choices": choices, "exclusive": exclusive} |
	some [path, metric] in visit.nodes["autoscaling.MetricSpec"]
	source := _sources[metric.type]
	[steps, choices] := _layout(source)
	node := object.get(metric, steps, null)
	present := {key: true | some key in object.keys(node)}
	node != null
	exclusive := source in {"resource", "containerResource", "external"}
]

_layout(source) := [[source], _v2beta1_choices[source]] if {
	host.object.apiVersion == "autoscaling/v2beta1"
} else := [[source, "target"], _choices[source]]

_choices := {
	"resource": ["averageUtilization", "averageValue"],
	"containerResource": ["averageUtilization", "averageValue"],
	"pods": ["averageValue"],
	"object": ["value", "averageValue"],
	"external": ["value", "averageValue"],
}

_v2beta1_choices := {
	"resource": ["targetAverageUtilization", "targetAverageValue"],
	"containerResource": ["targetAverageUtilization", "targetAverageValue"],
	"pods": ["targetAverageValue"],
	"object": ["targetValue"],
	"external": ["targetValue", "targetAverageValue"],
}
