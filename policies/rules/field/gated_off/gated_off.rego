# METADATA
# title: The field is behind a feature gate that is off
# description: |
#   The release knows the field, so kubectl's validation passes, and the server then stores the object without it,
#   with no warning. A few fields are refused instead. If your cluster turns the gate on, say so with `--feature-gates`.
# custom:
#   effect: dropped
#   triggers: [fault.gated]
#   example:
#     target: k8s-1.27
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#       -   hostUsers: false
#           containers: [{name: web, image: nginx}]
package lib.crdpolicy.rules.field.gated_off

import data.lib.crdpolicy.claims
import data.lib.crdpolicy.fields
import data.lib.crdpolicy.gates
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit

findings contains _finding(fault, tree.field(fault)) if some fault in visit.faults.gated

# The server does not validate the template of an older StatefulSet, and refuses its pods instead.
_finding(fault, field) := object.union(refusal, {"effect": "hazard"}) if {
	field.gateRefuses
	visit.nodes["apps.StatefulSetTemplate"]
	refusal := gates.refused(fault.path, sprintf("each pod with %s", [fault.field]), field.gatedOff)
} else := gates.refused(fault.path, fault.field, field.gatedOff) if {
	field.gateRefuses
} else := object.union(finding, {"message": concat("; ", array.concat([finding.message], fields.loss(fault)))}) if {
	finding := claims.loss(gates.dropped(fault.path, fault.field, field.gatedOff))
}
