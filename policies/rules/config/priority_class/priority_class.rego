# METADATA
# title: A PriorityClass takes what is reserved for the system
# description: |
#   Names that start with `system-` and values above one billion belong to the two classes that Kubernetes makes itself.
# custom:
#   effect: rejected
#   triggers: [scheduling.PriorityClass]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: scheduling.k8s.io/v1
#         kind: PriorityClass
#         metadata: {name: urgent}
#       - value: 2000000000
#       + value: 1000000000
package lib.crdpolicy.rules.config.priority_class

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["metadata", "name"], "names that start with system- are reserved", "choose another name") if {
	some [path, class] in visit.nodes["scheduling.PriorityClass"]
	startswith(class.metadata.name, "system-")
	not _built_in(class)
}

findings contains shape.fault(path, ["value"], sprintf("value must be at most 1000000000, not %d", [class.value]), "lower it") if {
	some [path, class] in visit.nodes["scheduling.PriorityClass"]
	not startswith(object.get(class, ["metadata", "name"], ""), "system-")
	class.value > 1000000000
}

_built_in(class) if {
	{"system-cluster-critical": 2000000000, "system-node-critical": 2000001000}[class.metadata.name] == class.value
	not class.globalDefault
}
