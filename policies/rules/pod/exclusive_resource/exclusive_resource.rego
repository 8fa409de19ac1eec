# METADATA
# title: A device or huge pages are asked for in a way that shares them
# description: |
#   Extended resources, such as GPUs, and huge pages cannot be overcommitted: a request needs an equal limit. Extended
#   resources come in whole numbers.
# custom:
#   effect: rejected
#   triggers:
#     - core.ContainerResources.limits~/|^hugepages
#     - core.ContainerResources.requests~/|^hugepages
#     - core.PodSpec.overhead
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#             resources:
#       -       requests: {nvidia.com/gpu: 1}
#       +       limits: {nvidia.com/gpu: 1}
package lib.crdpolicy.rules.pod.exclusive_resource

import data.lib.crdpolicy.host
import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, resources] in visit.nodes["core.ContainerResources"]
	some name, request in resources.requests
	_exclusive(name)
	_lacks_equal_limit(resources, name)
	finding := {
		"path": array.concat(path, ["requests", name]),
		"message": sprintf("%s cannot be overcommitted, so its request needs an equal limit", [name]),
		"fix": sprintf("set its limit to %s", [quantity.text(request)]),
	}
}

findings contains finding if {
	some [path, resources] in visit.nodes["core.ContainerResources"]
	some side in ["limits", "requests"]
	some name, amount in resources[side]
	_extended(name)
	finding := object.union(_extended_fault(name, amount), {"path": array.concat(path, [side, name])})
}

findings contains object.union(_extended_fault(name, amount), {"path": array.concat(path, ["overhead", name])}) if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	some name, amount in pod.overhead
	_extended(name)
}

_extended(name) if {
	contains(name, "/")
	not contains(name, "kubernetes.io/")
}

_exclusive(name) if _extended(name)

_exclusive(name) if startswith(name, "hugepages-")

# A request above its limit is another rule's finding.
_lacks_equal_limit(resources, name) if quantity.thousandths(resources.requests[name]) < quantity.thousandths(resources.limits[name])

_lacks_equal_limit(resources, name) if {
	host.target.behaviours.strict_extended_resources
	not name in object.keys(object.get(resources, "limits", {}))
}

_extended_fault(name, amount) := {
	"message": sprintf("%s is the name of a quota, not of a resource", [name]),
	"fix": sprintf("write %s", [trim_prefix(name, "requests.")]),
} if {
	startswith(name, "requests.")
	host.target.behaviours.strict_extended_resources
} else := {
	"message": sprintf("%s comes in whole units, not %s", [name, quantity.text(amount)]),
	"fix": "use a whole number",
} if {
	quantity.thousandths(amount) % 1000 != 0
}
