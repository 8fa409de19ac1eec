# METADATA
# title: A quota's amount is negative, or a fraction of an object
# description: |
#   No amount of a ResourceQuota is negative. Counts of objects and of extended resources are whole numbers.
# custom:
#   effect: rejected
#   triggers: [core.ResourceQuotaSpec.hard]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ResourceQuota
#         metadata: {name: team}
#         spec:
#       -   hard: {pods: 500m}
#       +   hard: {pods: 500}
package lib.crdpolicy.rules.config.quota_amount

import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["hard", name], sprintf("%s must %s, not %s", [name, must, quantity.text(amount)]), "correct it") if {
	some [path, quota] in visit.nodes["core.ResourceQuotaSpec"]
	some name, amount in quota.hard
	must := _unmet(name, amount)
}

_unmet(name, amount) := "be zero or more" if {
	quantity.amount(amount) < 0
} else := "be a whole number" if {
	quantity.thousandths(amount) % 1000 != 0
	_counted(name)
}

_counted(name) if name in {
	"configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets",
	"services", "services.loadbalancers", "services.nodeports",
}

_counted(name) if {
	contains(name, "/")
	not contains(name, "kubernetes.io/")
	not startswith(name, "requests.")
}
