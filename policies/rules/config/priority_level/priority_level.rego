# METADATA
# title: The priority level is inconsistent
# description: |
#   The type Limited needs `limited`, and the response Queue needs `queuing`; no other type takes them.
#   Only the level named `exempt` is of type Exempt.
# custom:
#   effect: rejected
#   triggers:
#     - flowcontrol.PriorityLevelConfiguration
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: flowcontrol.apiserver.k8s.io/v1
#         kind: PriorityLevelConfiguration
#         metadata: {name: batch}
#         spec:
#           type: Limited
#           limited:
#       -     limitResponse: {type: Queue}
#       +     limitResponse: {type: Queue, queuing: {queues: 16}}
package lib.crdpolicy.rules.config.priority_level

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["spec", "type"], "the level named exempt, and no other, is of type Exempt", "change the type") if {
	some [path, level] in visit.nodes["flowcontrol.PriorityLevelConfiguration"]
	[level.metadata.name, level.spec.type] != ["exempt", "Exempt"]
	true in {level.metadata.name == "exempt", level.spec.type == "Exempt"}
}

findings contains shape.fault(path, [field], sprintf("the type %s needs %s", [node.type, field]), "add it") if {
	some [path, node] in _typed
	field := {"Limited": "limited", "Queue": "queuing"}[node.type]
	not node[field]
}

findings contains shape.fault(path, [field], sprintf("the type %s takes no %s", [node.type, field]), "remove it") if {
	some [path, node] in _typed
	field := {"Limited": "exempt", "Exempt": "limited", "Reject": "queuing"}[node.type]
	node[field]
}

findings contains shape.fault(path, ["handSize"], sprintf("handSize %d is above the %d queues", [hand, queues]), "lower it") if {
	some [path, queuing] in visit.nodes["flowcontrol.QueuingConfiguration"]
	hand := shape.value_or(queuing, "handSize", 8)
	queues := shape.value_or(queuing, "queues", 64)
	queues > 0
	hand > queues
}

_typed contains node if some node in visit.nodes["flowcontrol.PriorityLevelConfigurationSpec"]

_typed contains node if some node in visit.nodes["flowcontrol.LimitResponse"]
