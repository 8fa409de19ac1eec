# METADATA
# title: A PersistentVolume's source is missing or does not suit it
# description: |
#   A volume has exactly one source. A local one needs `nodeAffinity`, only a CSI one takes `volumeAttributesClassName`,
#   and the root of a host cannot be recycled.
# custom:
#   effect: rejected
#   triggers: [core.PersistentVolumeSpec, storage.VolumeAttachmentSource]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolume
#         metadata: {name: data}
#         spec:
#           accessModes: [ReadWriteOnce]
#           capacity: {storage: 1Gi}
#           local: {path: /mnt/disk1}
#       +   nodeAffinity:
#       +     required:
#       +       nodeSelectorTerms:
#       +       - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node1]}]
package lib.crdpolicy.rules.storage.volume_source

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, [], "the volume has no source", "add one, such as csi, nfs or hostPath") if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	_sources(volume) == set()
	not _refused_source(path)
}

findings contains shape.exactly_one(path, volume, "a volume", sort(sources)) if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	sources := _sources(volume)
	count(sources) > 1
	not _tolerated(sources)
}

findings contains shape.fault(path, ["nodeAffinity"], "a local volume needs nodeAffinity", "say which node has the disk") if {
	not host.object.metadata.annotations["volume.alpha.kubernetes.io/node-affinity"]
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.local
	not volume.nodeAffinity
}

findings contains shape.fault(path, ["volumeAttributesClassName"], "only a CSI volume takes volumeAttributesClassName", "remove it") if {
	host.target.gates.VolumeAttributesClass
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.volumeAttributesClassName
	not volume.csi
}

findings contains shape.fault(path, ["persistentVolumeReclaimPolicy"], "a hostPath of / cannot be recycled", "use Retain") if {
	some [path, volume] in visit.nodes["core.PersistentVolumeSpec"]
	volume.persistentVolumeReclaimPolicy == "Recycle"
	regex.match(`^/[/.]*$`, volume.hostPath.path)
}

findings contains shape.fault(path, ["secretRef"], "CHAP authentication needs secretRef", "name the Secret with the credentials") if {
	some [path, iscsi] in visit.nodes["core.ISCSIPersistentVolumeSource"]
	some key in ["chapAuthDiscovery", "chapAuthSession"]
	iscsi[key]
	not iscsi.secretRef
}

findings contains shape.exactly_one(path, source, "an attachment's source", ["persistentVolumeName", "inlineVolumeSpec"]) if {
	some [path, source] in visit.nodes["storage.VolumeAttachmentSource"]
}

# Every structure in the spec but these is a source.
_sources(volume) := {key | some key, value in volume; is_object(value)} - {"capacity", "claimRef", "nodeAffinity"}

# The server forgets to count the sources that it has seen when it comes to flexVolume.
_tolerated(sources) if {
	"flexVolume" in sources
	count(sources) == 2
	later := {"azureDisk", "azureFile", "csi", "local", "photonPersistentDisk", "portworxVolume", "scaleIO", "storageos", "vsphereVolume"}
	sources & later == set()
}

_refused_source(path) if {
	some fault in visit.faults.gated
	fault.path in {array.concat(path, ["local"]), array.concat(path, ["csi"])}
}
