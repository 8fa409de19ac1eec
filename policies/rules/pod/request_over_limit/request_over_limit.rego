# METADATA
# title: A request is greater than its limit
# description: |
#   A container or pod cannot ask for more of a resource than its limit allows.
# custom:
#   effect: rejected
#   triggers: [core.ContainerResources.limits, core.PodResources.limits]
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
#               requests: {memory: 1Gi}
#       -       limits: {memory: 1G}
#       +       limits: {memory: 1Gi}
package lib.crdpolicy.rules.pod.request_over_limit

import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, resources] in _resources
	some name, request in resources.requests
	limit := resources.limits[name]
	request != limit
	quantity.amount(request) > quantity.amount(limit)
	quantity.thousandths(request) > quantity.thousandths(limit)
	finding := {
		"path": array.concat(path, ["requests", name]),
		"message": sprintf("the %s request %s is above its limit %s", [name, quantity.text(request), quantity.text(limit)]),
		"fix": "lower the request, or raise the limit",
	}
}

_resources contains node if some node in visit.nodes["core.ContainerResources"]

_resources contains node if some node in visit.nodes["core.PodResources"]
