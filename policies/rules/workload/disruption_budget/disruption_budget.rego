# METADATA
# title: A disruption budget has both bounds
# description: |
#   A budget says how many pods must stay, or how many may go, and not both.
# custom:
#   effect: rejected
#   triggers: [policy.PodDisruptionBudgetSpec.maxUnavailable]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: policy/v1
#         kind: PodDisruptionBudget
#         metadata: {name: web}
#         spec:
#           selector: {matchLabels: {app: web}}
#       -   minAvailable: 2
#           maxUnavailable: 1
package lib.crdpolicy.rules.workload.disruption_budget

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["maxUnavailable"], "minAvailable and maxUnavailable cannot both be set", "keep one of them") if {
	some [path, budget] in visit.nodes["policy.PodDisruptionBudgetSpec"]
	budget.minAvailable
	budget.maxUnavailable
}
