# METADATA
# title: A LimitRange's limits contradict each other or their type
# description: |
#   For each resource, `min`, `defaultRequest`, `default` and `max` ascend, and the ratio is at least 1 and within what
#   `min` and `max` allow. A pod takes no defaults, and a claim needs a bound on `storage`.
# custom:
#   effect: rejected
#   triggers: [core.LimitRangeItem]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: LimitRange
#         metadata: {name: team}
#         spec:
#           limits:
#           - type: Container
#             max: {memory: 1Gi}
#       -     default: {memory: 2Gi}
#       +     default: {memory: 512Mi}
package lib.crdpolicy.rules.config.limit_range

import data.lib.crdpolicy.host
import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, [lesser, name], message, "change one of them") if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	some name in {key | some bound in _ascending; some key in object.keys(item[bound])}
	[lesser, greater] := [[low, high] |
		some m, low in _ascending
		some n, high in _ascending
		m < n
		quantity.amount(item[low][name]) > quantity.amount(item[high][name])
	][0]
	message := sprintf("%s of %s is above its %s", [lesser, name, greater])
}

findings contains shape.fault(path, ["maxLimitRequestRatio", name], sprintf("the ratio for %s is %s", [name, fault]), "correct it") if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	some name, ratio in item.maxLimitRequestRatio
	fault := _ratio_fault(item, name, quantity.amount(ratio))
}

findings contains shape.fault(path, [key], sprintf("a limit of type Pod cannot have %s", [key]), "move it to type Container") if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	item.type == "Pod"
	some key in ["default", "defaultRequest"]
	item[key] != {}
}

findings contains shape.fault(path, [], "a limit for claims needs storage in min or max", "add one") if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	item.type == "PersistentVolumeClaim"
	not item.min.storage
	not item.max.storage
}

findings contains shape.fault(path, [key, name], message, sprintf("it must %s", [format.must])) if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	[syntax, noun] := _resources_of(item.type)
	format := host.target.formats[syntax]
	some key, amounts in object.remove(item, ["type"])
	some name in object.keys(amounts)
	not values.has_format(name, format)
	message := sprintf("%s is no %s", [words.quote(name), noun])
}

findings contains shape.fault(path, ["defaultRequest", name], message, "make them equal") if {
	some [path, item] in visit.nodes["core.LimitRangeItem"]
	defaults := object.union(object.get(item, "max", {}), object.get(item, "default", {}))
	some name, request in item.defaultRequest
	regex.match(`^hugepages-|/`, name)
	not contains(name, "kubernetes.io/")
	quantity.amount(request) < quantity.amount(defaults[name])
	message := sprintf("%s cannot be overcommitted, so its defaultRequest must equal its default, or else its max", [name])
}

_resources_of(type) := ["container-resource", "resource of a container"] if {
	type in {"Pod", "Container"}
} else := ["any-resource", "resource"]

_ascending := ["min", "defaultRequest", "default", "max"]

_ratio_fault(item, name, ratio) := "below 1" if {
	ratio < 1
} else := "above max divided by min" if {
	ratio * quantity.amount(item.min[name]) > quantity.amount(item.max[name])
}
