# METADATA
# title: A StorageClass's topologies are empty or repeat
# description: |
#   Each term of `allowedTopologies` needs an expression, and neither terms nor the values of an expression may repeat.
# custom:
#   effect: rejected
#   triggers: [storage.StorageClass.allowedTopologies]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: storage.k8s.io/v1
#         kind: StorageClass
#         metadata: {name: fast}
#         provisioner: disk.example.com
#         allowedTopologies:
#         - matchLabelExpressions:
#       -   - {key: topology.kubernetes.io/zone, values: [a, a]}
#       +   - {key: topology.kubernetes.io/zone, values: [a, b]}
package lib.crdpolicy.rules.storage.allowed_topologies

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, [], "the term has no expression", "add matchLabelExpressions, or remove the term") if {
	some [path, term] in visit.nodes["core.TopologySelectorTerm"]
	not shape.given(term, "matchLabelExpressions")
}

findings contains shape.fault(path, ["allowedTopologies", i], "an earlier term is the same", "remove one") if {
	some [path, class] in visit.nodes["storage.StorageClass"]
	some i in shape.repeats(class.allowedTopologies)
}

findings contains shape.fault(path, ["values", i], "this value is already listed", "remove it") if {
	some [path, requirement] in visit.nodes["core.TopologySelectorLabelRequirement"]
	some i in shape.repeats(requirement.values)
}
