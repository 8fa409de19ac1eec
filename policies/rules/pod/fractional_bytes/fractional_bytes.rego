# METADATA
# title: Memory or storage is given in thousandths of a byte
# description: |
#   The suffix `m` means thousandths, so `512m` is half a byte and not 512 megabytes. The server accepts it, with a warning
#   from 1.22.
# custom:
#   effect: hazard
#   triggers: ['core.ContainerResources.limits~memory|storage', 'core.ContainerResources.requests~memory|storage']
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
#       -       limits: {memory: 512m}
#       +       limits: {memory: 512Mi}
package lib.crdpolicy.rules.pod.fractional_bytes

import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, resources] in visit.nodes["core.ContainerResources"]
	some side, amounts in resources
	some name in ["memory", "ephemeral-storage"]
	amount := amounts[name]
	endswith(amount, "m")

	# A server spells 1.1Gi as 1181116006400m, which is no slip.
	quantity.amount(amount) < 1000000
	quantity.amount(amount) > 0
	finding := {
		"path": array.concat(path, [side, name]),
		"message": sprintf("%s is in thousandths of a byte", [amount]),
		"fix": sprintf("write %sMi", [trim_suffix(amount, "m")]),
	}
}
