# METADATA
# title: The request for devices is inconsistent
# description: |
#   A request is either `exactly` or `firstAvailable`, and one for all devices has no count.
#   Constraints and configuration may only name requests of their own claim.
# custom:
#   effect: rejected
#   triggers:
#     - resource.DeviceClaim
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: resource.k8s.io/v1
#         kind: ResourceClaim
#         metadata: {name: gpu}
#         spec:
#           devices:
#             requests:
#       -     - {name: gpu, deviceClassName: gpu.example.com}
#       +     - {name: gpu, exactly: {deviceClassName: gpu.example.com}}
package lib.crdpolicy.rules.config.device_request

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

# Before v1beta2, a request holds the settings of `exactly` itself.
findings contains shape.exactly_one(path, request, "a request", ["exactly", "firstAvailable"]) if {
	some [path, request] in visit.nodes["resource.DeviceRequest"]
	not request.deviceClassName
}

findings contains shape.fault(path, ["count"], "a request for all devices takes no count", "remove it, or use ExactCount") if {
	some family in ["resource.DeviceRequest", "resource.ExactDeviceRequest", "resource.DeviceSubRequest"]
	some [path, request] in visit.nodes[family]
	request.allocationMode == "All"
	shape.given(request, "count")
}

findings contains shape.fault(path, ["matchAttribute"], "the constraint names no attribute", "set matchAttribute") if {
	some [path, constraint] in visit.nodes["resource.DeviceConstraint"]
	object.keys(constraint) - {"requests"} == set()
}

findings contains shape.fault(path, [key, i, "requests", j], message, "name one of its requests") if {
	some [path, claim] in visit.nodes["resource.DeviceClaim"]
	names := {request.name | some request in claim.requests} | {concat("/", [request.name, choice.name]) |
		some request in claim.requests
		some choice in request.firstAvailable
	}
	some key in ["constraints", "config"]
	some i, item in claim[key]
	some j, name in item.requests
	not name in names
	message := sprintf("the claim has no request named %s", [words.quote(name)])
}
