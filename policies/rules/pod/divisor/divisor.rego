# METADATA
# title: The divisor is not a unit of its resource
# description: |
#   A `resourceFieldRef` divides CPU by 1 or 1m, and bytes by 1 or one whole unit such as 1M or 1Mi.
# custom:
#   effect: rejected
#   triggers: [core.ResourceFieldSelector.divisor]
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
#             env:
#             - name: CORES
#               valueFrom:
#       -         resourceFieldRef: {resource: limits.cpu, divisor: 100m}
#       +         resourceFieldRef: {resource: limits.cpu, divisor: 1m}
package lib.crdpolicy.rules.pod.divisor

import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, selector] in visit.nodes["core.ResourceFieldSelector"]
	allowed := _units(selector.resource, quantity.text(selector.divisor))
	not quantity.thousandths(selector.divisor) in {quantity.thousandths(unit) | some unit in array.concat(allowed, ["0"])}
	finding := {
		"path": array.concat(path, ["divisor"]),
		"message": sprintf("%s cannot be divided by %s", [selector.resource, quantity.text(selector.divisor)]),
		"fix": sprintf("use %s", [words.either(allowed)]),
	}
}

# The server compares the shortest spelling in the divisor's own notation: 1024Ki is 1Mi, but 1024 is not 1Ki.
_units(resource, divisor) := ["1", "1m"] if {
	endswith(resource, ".cpu")
} else := ["1", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"] if {
	endswith(divisor, "i")
} else := ["1", "1k", "1M", "1G", "1T", "1P", "1E"]
