# METADATA
# title: The Recycle reclaim policy is deprecated
# description: |
#   Only NFS and hostPath volumes can be recycled, by a pod that deletes their files.
# custom:
#   effect: deprecated
#   triggers:
#     - 'core.PersistentVolumeSpec.persistentVolumeReclaimPolicy~^Recycle$'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolume
#         metadata: {name: data}
#         spec:
#           accessModes: [ReadWriteOnce]
#           capacity: {storage: 1Gi}
#           nfs: {server: files.example.com, path: /data}
#       -   persistentVolumeReclaimPolicy: Recycle
#       +   persistentVolumeReclaimPolicy: Retain
package lib.crdpolicy.rules.storage.recycle

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["persistentVolumeReclaimPolicy"], "the Recycle policy is deprecated", fix) if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.persistentVolumeReclaimPolicy == "Recycle"
	fix := "use Retain, or provision volumes dynamically"
}
