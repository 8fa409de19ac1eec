# METADATA
# title: The value has the wrong type
# description: |
#   The server cannot decode the object, and validates nothing else in it. The usual cause is YAML's own typing:
#   `8080`, `true`, `yes` and `1.10` are no strings unless quoted, and `"8080"` is no number.
# custom:
#   effect: rejected
#   undecodable: true
#   triggers: [fault.wrong-type]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
#         data:
#       -   port: 8080
#       +   port: "8080"
package lib.crdpolicy.rules.field.wrong_type

import data.lib.crdpolicy.fields
import data.lib.crdpolicy.visit

findings contains fields.wrong_type(fault) if {
	some fault in visit.faults["wrong-type"]
	_read_by_the_server(fault.path)
}

_read_by_the_server(_) if fields.decoded

_read_by_the_server(path) if count(path) == 1
