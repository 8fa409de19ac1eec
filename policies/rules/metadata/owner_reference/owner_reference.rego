# METADATA
# title: An owner is not allowed
# description: |
#   An object has at most one controller among its owners, and an Event can own nothing.
# custom:
#   effect: rejected
#   triggers: [meta.ObjectMeta.ownerReferences]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata:
#           name: settings
#           ownerReferences:
#           - {apiVersion: apps/v1, kind: Deployment, name: web, uid: 6f1c, controller: true}
#       -   - {apiVersion: apps/v1, kind: Deployment, name: api, uid: 90ab, controller: true}
#       +   - {apiVersion: apps/v1, kind: Deployment, name: api, uid: 90ab}
package lib.crdpolicy.rules.metadata.owner_reference

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["ownerReferences", controllers[1], "controller"], message, "set controller on one owner only") if {
	some [path, metadata] in visit.nodes["meta.ObjectMeta"]
	dropped := _dropped(metadata.ownerReferences)
	controllers := [i | some i, owner in metadata.ownerReferences; owner.controller; not i in dropped]
	message := sprintf("%d owners are marked as the controller", [count(controllers)])
}

findings contains shape.fault(path, ["ownerReferences", i, "kind"], "an Event cannot own an object", "remove this owner") if {
	some [path, metadata] in visit.nodes["meta.ObjectMeta"]
	some i, owner in metadata.ownerReferences
	[owner.apiVersion, owner.kind] == ["v1", "Event"]
}

# Nothing is lost with an exact repeat, so that is no finding.
_dropped(owners) := shape.repeats(owners) if {
	host.target.behaviours.repeated_owners_dropped
} else := set()
