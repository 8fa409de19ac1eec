# METADATA
# title: A taint or toleration is repeated
# description: |
#   A Node has one taint for each key and effect, and a RuntimeClass lists each toleration once. A pod may repeat its own.
# custom:
#   effect: rejected
#   triggers:
#     - core.NodeSpec.taints
#     - node.Scheduling.tolerations
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Node
#         metadata: {name: worker}
#         spec:
#           taints:
#           - {key: team, value: a, effect: NoSchedule}
#       -   - {key: team, value: b, effect: NoSchedule}
package lib.crdpolicy.rules.config.repeated_taint

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["taints", i], "an earlier taint has the same key and effect", "remove one") if {
	some [path, node] in visit.nodes["core.NodeSpec"]
	some i in shape.repeats([object.filter(taint, ["key", "effect"]) | some taint in node.taints])
}

findings contains shape.fault(path, ["tolerations", i], "an earlier toleration is the same", "remove one") if {
	some [path, scheduling] in visit.nodes["node.Scheduling"]
	some i in shape.repeats([object.remove(toleration, ["tolerationSeconds"]) | some toleration in scheduling.tolerations])
}
