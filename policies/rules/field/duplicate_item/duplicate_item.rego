# METADATA
# title: Two items of a list share a name
# description: |
#   Containers, volumes, ports and the like are told apart by one field, which must be unique in the list.
# custom:
#   effect: rejected
#   triggers: [fault.duplicate]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - {name: web, image: nginx}
#       -   - {name: web, image: envoy}
#       +   - {name: proxy, image: envoy}
package lib.crdpolicy.rules.field.duplicate_item

import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some fault in visit.faults.duplicate
	key := tree.field(fault).unique
	finding := {
		"path": fault.path,
		"message": sprintf("an earlier item of %s already has %s %s", [fault.field, key, words.quote(fault.value)]),
		"fix": sprintf("give each item its own %s, or remove one", [key]),
	}
}
