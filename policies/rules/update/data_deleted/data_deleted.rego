# METADATA
# title: A deletion destroys data
# description: |
#   A Namespace takes all that is in it along, and a claim or a volume its data. To a cluster, a new name is a deletion.
#   An object that its tool keeps, or does not prune, is not reported.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   operations: [delete]
#   triggers: [kind.Namespace, kind.PersistentVolumeClaim, kind.PersistentVolume]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: v1
#       kind: PersistentVolumeClaim
#       metadata: {name: files}
#       spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#       - metadata: {name: uploads}
#       + metadata: {name: files}
#         spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
package lib.crdpolicy.rules.update.data_deleted

import data.lib.crdpolicy.host

findings contains finding if {
	not host.object.spec.persistentVolumeReclaimPolicy == "Retain"
	host.object.apiVersion == "v1"
	loss := _losses[host.object.kind]
	finding := {"path": ["metadata", "name"], "message": sprintf("%s, and with it %s", [_deed, loss]), "fix": _fix}
}

_losses := {
	"Namespace": "every object in it",
	"PersistentVolumeClaim": "the data on its volume, unless that is retained",
	"PersistentVolume": "the way to its data",
}

_deed := "it cannot be updated, so its tool deletes it" if {
	host.facts.replaced
} else := "it is not among the new objects, so it is deleted"

_fix := concat(" ", [
	"keep it, or first have its tool leave it: helm.sh/resource-policy: keep, kustomize.toolkit.fluxcd.io/prune: disabled,",
	"or argocd.argoproj.io/sync-options: Prune=false",
])
