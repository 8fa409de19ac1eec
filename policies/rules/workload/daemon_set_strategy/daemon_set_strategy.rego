# METADATA
# title: The DaemonSet's rolling update cannot proceed
# description: |
#   Exactly one of `maxUnavailable`, which is 1 unless set, and `maxSurge` is above 0. Each is a number or a percentage of
#   at most 100%.
# custom:
#   effect: rejected
#   triggers: [apps.RollingUpdateDaemonSet]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apps/v1
#         kind: DaemonSet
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
#             rollingUpdate:
#               maxSurge: 1
#       +       maxUnavailable: 0
package lib.crdpolicy.rules.workload.daemon_set_strategy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, update] in _updates
	some field, value in update
	not regex.match(`^(\d+|"0*(100|\d?\d)%")$`, json.marshal(value))
	finding := {
		"path": array.concat(path, [field]),
		"message": sprintf("%s %s is not valid", [field, words.quote(value)]),
		"fix": "write a whole number without quotes, or a percentage of at most 100%",
	}
}

findings contains object.union(_balance(count(above_zero)), {"path": array.concat(path, ["maxUnavailable"])}) if {
	some [path, update] in _updates
	above_zero := [value |
		some value in object.union({"maxUnavailable": 1}, update)
		not regex.match(`^0+%?$`, sprintf("%v", [value]))
	]
}

# The server checks the settings only if it uses them.
_updates contains [array.concat(path, ["rollingUpdate"]), strategy.rollingUpdate] if {
	some [path, strategy] in visit.nodes["apps.DaemonSetUpdateStrategy"]
	_rolls(object.get(strategy, "type", ""))
}

_rolls("RollingUpdate")

_rolls("") if host.object.apiVersion != "extensions/v1beta1"

_balance(0) := {"message": "maxUnavailable cannot be 0 without a maxSurge", "fix": "raise it or, from 1.22, set maxSurge"}

_balance(2) := {"message": "with a maxSurge, maxUnavailable must be 0; its default is 1", "fix": "set it to 0, or remove maxSurge"}
