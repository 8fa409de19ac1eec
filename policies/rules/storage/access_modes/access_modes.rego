# METADATA
# title: ReadWriteOncePod is combined with another access mode
# description: |
#   It promises the volume to one pod, which any other mode would contradict.
# custom:
#   effect: rejected
#   triggers:
#     - 'core.PersistentVolumeClaimSpec.accessModes~ReadWriteOncePod'
#     - 'core.PersistentVolumeSpec.accessModes~ReadWriteOncePod'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#         metadata: {name: data}
#         spec:
#       -   accessModes: [ReadWriteOncePod, ReadOnlyMany]
#       +   accessModes: [ReadWriteOncePod]
#           resources: {requests: {storage: 1Gi}}
package lib.crdpolicy.rules.storage.access_modes

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["accessModes"], "ReadWriteOncePod cannot be combined with another mode", "keep one mode") if {
	host.target.gates.ReadWriteOncePod
	some family in ["core.PersistentVolumeClaimSpec", "core.PersistentVolumeSpec"]
	some [path, spec] in visit.nodes[family]
	"ReadWriteOncePod" in spec.accessModes
	some mode in spec.accessModes
	mode != "ReadWriteOncePod"
}
