# METADATA
# title: The number is out of range
# description: |
#   Ports, counts, periods and modes have bounds that the OpenAPI document does not show.
# custom:
#   effect: rejected
#   triggers: [fault.range]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#       -   ports: [{port: 80800}]
#       +   ports: [{port: 8080}]
package lib.crdpolicy.rules.field.out_of_range

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit

findings contains finding if {
	some fault in visit.faults.range
	range := _range(tree.field(fault))
	finding := {
		"path": fault.path,
		"message": sprintf("%s must be %s, not %v", [fields.name(fault), range, fault.value]),
		"fix": sprintf("use a number that is %s", [range]),
	}
}

_range(field) := sprintf("between %d and %d", [field.min, field.max]) if {
	field.min
	field.max
} else := sprintf("at least %d", [field.min]) if {
	field.min
} else := sprintf("at most %d", [field.max])
