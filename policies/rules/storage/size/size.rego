# METADATA
# title: A volume or claim has no size
# description: |
#   A claim asks for `storage` under `resources.requests`; a limit does not stand in for it. A volume's `capacity` holds
#   `storage` and nothing else. Both must be above zero.
# custom:
#   effect: rejected
#   triggers: [core.PersistentVolumeClaimSpec, core.PersistentVolumeSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#         metadata: {name: data}
#         spec:
#           accessModes: [ReadWriteOnce]
#       -   resources: {limits: {storage: 1Gi}}
#       +   resources: {requests: {storage: 1Gi}}
package lib.crdpolicy.rules.storage.size

import data.lib.crdpolicy.quantity
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _size(array.concat(path, ["resources", "requests"]), object.get(claim.resources, "requests", {})) if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
}

findings contains _size(array.concat(path, ["capacity"]), volume.capacity) if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.capacity != {}
}

findings contains shape.fault(path, ["capacity", name], sprintf("capacity cannot have %s", [words.quote(name)]), "keep only storage") if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.capacity.storage
	some name in (object.keys(volume.capacity) - {"storage"})
}

_size(path, amounts) := shape.fault(path, ["storage"], "storage is required", "set the size, such as storage: 1Gi") if {
	not "storage" in object.keys(amounts)
} else := shape.fault(path, ["storage"], "storage must be above zero", "set the size, such as storage: 1Gi") if {
	quantity.amount(amounts.storage) <= 0
}
