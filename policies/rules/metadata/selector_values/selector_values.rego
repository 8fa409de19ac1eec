# METADATA
# title: A selector's values do not suit its operator
# description: |
#   `In` and `NotIn` need at least one value. `Exists` and `DoesNotExist` take none.
# custom:
#   effect: rejected
#   triggers: [meta.LabelSelectorRequirement, meta.CompiledRequirement]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: NetworkPolicy
#         metadata: {name: web}
#         spec:
#           podSelector:
#             matchExpressions:
#       -     - {key: tier, operator: In}
#       +     - {key: tier, operator: Exists}
package lib.crdpolicy.rules.metadata.selector_values

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains finding if {
	some family in ["meta.LabelSelectorRequirement", "meta.CompiledRequirement"]
	some [path, requirement] in visit.nodes[family]
	finding := shape.operands(path, requirement)
}
