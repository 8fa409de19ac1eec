# METADATA
# title: A claim's data source is not valid
# description: |
#   A source needs a name, and an `apiGroup` unless it is a claim. Where `dataSource` and `dataSourceRef` are both set,
#   they must be the same.
# custom:
#   effect: rejected
#   triggers: [core.PersistentVolumeClaimSpec.dataSource, core.PersistentVolumeClaimSpec.dataSourceRef]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#         metadata: {name: data}
#         spec:
#           accessModes: [ReadWriteOnce]
#           resources: {requests: {storage: 1Gi}}
#       -   dataSourceRef: {kind: Backup, name: nightly}
#       +   dataSourceRef: {apiGroup: example.com, kind: Backup, name: nightly}
package lib.crdpolicy.rules.storage.data_source

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["dataSource", "name"], "name is required", "name the claim or snapshot to copy") if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
	_kept(array.slice(_identity(claim.dataSource), 0, 2))
	not shape.given(claim.dataSource, "name")
}

findings contains shape.fault(path, ["apiGroup"], _needs_a_group, "set it") if {
	some [path, source] in visit.nodes["core.VolumeDataSourceRef"]
	source.kind != "PersistentVolumeClaim"
	not shape.given(source, "apiGroup")
	not _dropped(path, source)
}

# Only a claim of its own has the faulty source dropped before it is validated.
findings contains shape.fault(path, ["dataSource", "apiGroup"], _needs_a_group, "set it") if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
	count(path) > 1
	claim.dataSource.kind != "PersistentVolumeClaim"
	not shape.given(claim.dataSource, "apiGroup")
}

findings contains shape.fault(path, ["dataSource"], "dataSource and dataSourceRef differ", "keep only dataSourceRef") if {
	some [path, claim] in visit.nodes["core.PersistentVolumeClaimSpec"]
	not claim.dataSourceRef.namespace
	_identity(claim.dataSource) != _identity(claim.dataSourceRef)
}

# A claim loses a source in another namespace, and a template is validated as it is written.
_dropped(path, source) if {
	count(path) == 2
	shape.given(source, "namespace")
}

_kept(["", "PersistentVolumeClaim"])

_kept(["snapshot.storage.k8s.io", "VolumeSnapshot"]) if host.target.gates.VolumeSnapshotDataSource

_needs_a_group := "a source that is no PersistentVolumeClaim needs an apiGroup"

_identity(source) := [object.get(source, key, "") | some key in ["apiGroup", "kind", "name"]]
