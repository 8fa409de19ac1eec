# METADATA
# title: The server drops a claim's data source
# description: |
#   `dataSource` is kept only if it names a claim, or a VolumeSnapshot with its API group. `dataSourceRef` takes any
#   kind, but is dropped whole if it has a namespace while that gate is off. The claim then gets an empty volume.
# custom:
#   effect: dropped
#   triggers: [core.PersistentVolumeClaimSpec.dataSource, core.VolumeDataSourceRef.namespace]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#         metadata: {name: data}
#         spec:
#           accessModes: [ReadWriteOnce]
#           resources: {requests: {storage: 1Gi}}
#       -   dataSource: {kind: VolumeSnapshot, name: nightly}
#       +   dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
package lib.crdpolicy.rules.storage.ignored_data_source

import data.lib.crdpolicy.claims
import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains claims.loss(finding) if some finding in _losses

_losses contains object.union(shape.fault(path, ["dataSource"], message, fix), {"silent": true}) if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
	not claim.dataSourceRef
	claim.dataSource != {}
	kind := _kind(claim.dataSource)
	not _gates[kind]
	message := "the server drops a dataSource that is neither a PersistentVolumeClaim nor a VolumeSnapshot of snapshot.storage.k8s.io"
	fix := "correct its kind and apiGroup, or use dataSourceRef"
}

_losses contains gates.dropped(array.concat(path, ["dataSource"]), subject, gate) if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
	gate := _gates[_kind(claim.dataSource)]
	not host.target.gates[gate]
	subject := sprintf("a dataSource of kind %s", [claim.dataSource.kind])
}

_losses contains gates.dropped(path, "a dataSourceRef that has a namespace", "CrossNamespaceVolumeDataSource") if {
	not host.target.gates.CrossNamespaceVolumeDataSource
	some [path, source] in visit.nodes["core.VolumeDataSourceRef"]
	shape.given(source, "namespace")
}

_kind(source) := [object.get(source, "apiGroup", ""), object.get(source, "kind", "")]

_gates := {
	["", "PersistentVolumeClaim"]: "VolumePVCDataSource",
	["snapshot.storage.k8s.io", "VolumeSnapshot"]: "VolumeSnapshotDataSource",
}
