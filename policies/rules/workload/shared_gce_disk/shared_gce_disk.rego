# METADATA
# title: Several replicas would write to one GCE disk
# description: |
#   Until 1.28 the server insists that a `gcePersistentDisk` is read-only in a DaemonSet, or in a workload with more than
#   one replica.
# custom:
#   effect: rejected
#   triggers: [core.GCEPersistentDiskVolumeSource]
#   example:
#     target: k8s-1.25
#     diff: |2
#         apiVersion: apps/v1
#         kind: DaemonSet
#         metadata: {name: web}
#         spec:
#           selector:
#             matchLabels: {app: web}
#           template:
#             metadata:
#               labels: {app: web}
#             spec:
#               containers: [{name: web, image: nginx}]
#               volumes:
#               - name: data
#       -         gcePersistentDisk: {pdName: data}
#       +         gcePersistentDisk: {pdName: data, readOnly: true}
package lib.crdpolicy.rules.workload.shared_gce_disk

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	host.target.behaviours.replicated_gce_disks_read_only
	_replicated
	some [path, disk] in visit.nodes["core.GCEPersistentDiskVolumeSource"]
	not disk.readOnly
	finding := {
		"path": array.concat(path, ["readOnly"]),
		"message": "a gcePersistentDisk that several pods use must be read-only",
		"fix": "set readOnly: true, or give each pod a claim with a StatefulSet",
	}
}

_replicated if host.object.kind == "DaemonSet"

_replicated if {
	host.object.kind in {"Deployment", "ReplicaSet", "ReplicationController"}
	host.object.spec.replicas > 1
}
