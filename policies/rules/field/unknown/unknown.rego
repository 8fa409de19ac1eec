# METADATA
# title: The release does not know this field
# description: |
#   The server stores the object without the field: it is misspelt, misplaced, newer than the release, or gone.
#   kubectl and Helm validate by default and refuse the object first; clients that do not, such as most
#   controllers, lose the field. From 1.25 the server warns of it.
# custom:
#   effect: dropped
#   triggers: [fault.unknown]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ServiceAccount
#         metadata: {name: web}
#       - automountServiceAccountTokens: false
#       + automountServiceAccountToken: false
package lib.crdpolicy.rules.field.unknown

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains object.union(fields.unknown(fault), _grade) if {
	fields.decoded
	some fault in visit.faults.unknown
}

# Server-side apply reads the manifest by the type, and stops at such a field.
_grade := {"effect": "rejected"} if {
	host.method == "server"
} else := {}
