# METADATA
# title: The StatefulSet's strategy does not use its rollingUpdate
# description: |
#   Only the type RollingUpdate takes these settings. In apps/v1beta1 the default type is OnDelete, and old releases reset
#   the settings when they fill in the type.
# custom:
#   effect: rejected
#   triggers: [apps.RollingUpdateStatefulSetStrategy]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apps/v1
#         kind: StatefulSet
#         metadata: {name: web}
#         spec:
#           selector:
#             matchLabels: {app: web}
#           template:
#             metadata:
#               labels: {app: web}
#             spec:
#               containers: [{name: web, image: nginx}]
#           updateStrategy:
#       -     type: OnDelete
#       +     type: RollingUpdate
#             rollingUpdate: {partition: 2}
package lib.crdpolicy.rules.workload.stateful_set_strategy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, strategy] in visit.nodes["apps.StatefulSetUpdateStrategy"]
	strategy.rollingUpdate
	type := _type(strategy)
	type in {"OnDelete", "Recreate"}
	finding := {
		"path": array.concat(path, ["rollingUpdate"]),
		"message": sprintf("the strategy %s takes no rollingUpdate", [type]),
		"fix": "remove it, or set type: RollingUpdate",
	}
}

findings contains finding if {
	host.target.behaviours.untyped_stateful_strategy_reset
	some [path, strategy] in visit.nodes["apps.StatefulSetUpdateStrategy"]
	strategy.rollingUpdate.partition > 0
	not _type(strategy)
	finding := {
		"path": array.concat(path, ["rollingUpdate", "partition"]),
		"effect": "dropped",
		"message": sprintf("without a type, %s silently resets the partition to 0", [host.target.title]),
		"fix": "set type: RollingUpdate",
		"silent": true,
	}
}

_type(strategy) := strategy.type if {
	strategy.type != ""
} else := "OnDelete" if {
	host.object.apiVersion == "apps/v1beta1"
}
