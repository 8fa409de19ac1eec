# METADATA
# title: A node requirement has the wrong values for its operator
# description: |
#   In and NotIn take values, Exists and DoesNotExist none, and Gt, Lt and `matchFields` exactly one. From 1.33 those of a
#   required term must be label values.
# custom:
#   effect: rejected
#   triggers: [core.NodeSelectorRequirement, core.NodeFieldRequirement]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           affinity:
#             nodeAffinity:
#               requiredDuringSchedulingIgnoredDuringExecution:
#                 nodeSelectorTerms:
#       -         - matchExpressions: [{key: disk, operator: Exists, values: [ssd]}]
#       +         - matchExpressions: [{key: disk, operator: In, values: [ssd]}]
package lib.crdpolicy.rules.pod.node_requirement

import data.lib.crdpolicy.host
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, requirement] in visit.nodes["core.NodeSelectorRequirement"]
	finding := {
		"path": array.concat(path, ["values"]),
		"message": sprintf("the operator %s takes %s", [
			requirement.operator,
			_wanted(requirement.operator, count(object.get(requirement, "values", []))),
		]),
		"fix": "change the values, or the operator",
	}
}

findings contains finding if {
	some [path, requirement] in visit.nodes["core.NodeFieldRequirement"]
	count(requirement.values) > 1
	finding := {
		"path": array.concat(path, ["values"]),
		"message": "matchFields takes exactly one value",
		"fix": "give each node its own term",
	}
}

findings contains finding if {
	host.target.behaviours.node_affinity_values_checked
	format := host.target.formats["label-value"]
	some [path, requirement] in visit.nodes["core.NodeSelectorRequirement"]
	not "preference" in path
	some index, value in requirement.values
	is_string(value)
	not values.has_format(value, format)
	finding := {
		"path": array.concat(path, ["values", index]),
		"message": sprintf("%s is not a label value", [words.quote(value)]),
		"fix": sprintf("it must %s", [format.must]),
	}
}

_wanted(operator, given) := "at least one value" if {
	given == 0
	operator in {"In", "NotIn"}
} else := "no values" if {
	operator in {"Exists", "DoesNotExist"}
	given > 0
} else := "exactly one value" if {
	operator in {"Gt", "Lt"}
	given != 1
}
