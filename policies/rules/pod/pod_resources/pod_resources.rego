# METADATA
# title: The containers do not fit in the pod's own resources
# description: |
#   A pod's request covers the sum of its containers' requests, and its limit covers each container's limit. Claims belong
#   to containers.
# custom:
#   effect: rejected
#   triggers: [core.PodResources]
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
#               requests: {cpu: 2}
#           resources:
#       -     requests: {cpu: 1}
#       +     requests: {cpu: 2}
package lib.crdpolicy.rules.pod.pod_resources

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	some name, [side, amount] in _ceilings(pod.resources)
	needed := _needed(pod, name)
	needed > quantity.thousandths(amount)
	finding := {
		"path": array.concat(path, ["resources", side, name]),
		"message": sprintf("the containers together request more %s than the pod's %s", [name, quantity.text(amount)]),
		"fix": "raise it, or lower the containers' requests",
	}
}

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	some name, ceiling in pod.resources.limits
	some index, container in pod.containers
	limit := container.resources.limits[name]
	quantity.thousandths(limit) > quantity.thousandths(ceiling)
	finding := {
		"path": array.concat(path, ["containers", index, "resources", "limits", name]),
		"message": sprintf("the %s limit %s is above the pod's %s", [name, quantity.text(limit), quantity.text(ceiling)]),
		"fix": "lower it, or raise the pod's limit",
	}
}

findings contains finding if {
	some [path, resources] in visit.nodes["core.PodResources"]
	resources.claims
	finding := {"path": array.concat(path, ["claims"]), "message": "a pod's own resources take no claims", "fix": "move them to a container"}
}

# In a Pod, but not in a template, a missing request is filled in, and must then stay within the limit.
_ceilings(resources) := object.union(
	{name: ["limits", amount] | host.object.kind == "Pod"; some name, amount in resources.limits},
	{name: ["requests", amount] | some name, amount in resources.requests},
)

# An init container runs beside the sidecars before it, and the ordinary ones beside all sidecars.
_needed(pod, name) := max(array.concat(steps, [running])) if {
	inits := object.get(pod, "initContainers", [])
	steps := [(_request(init, name) + _sidecars(array.slice(inits, 0, index), name)) | some index, init in inits]
	running := sum([_request(container, name) | some container in pod.containers]) + _sidecars(inits, name)
}

_sidecars(inits, name) := sum([_request(init, name) | some init in inits; pods.is_sidecar(init)])

_request(container, name) := quantity.thousandths(container.resources.requests[name]) if {
	name in object.keys(container.resources.requests)
} else := quantity.thousandths(container.resources.limits[name]) if {
	host.object.kind == "Pod"
} else := 0
