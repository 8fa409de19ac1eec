# METADATA
# title: The claim that is made for a pod cannot be named
# description: |
#   The claim of an ephemeral volume or a ResourceClaimTemplate is named after the pod, so its template takes only labels
#   and annotations. The names of the pod and the volume together must fit in 253 characters.
# custom:
#   effect: rejected
#   triggers: [core.EphemeralVolumeSource, core.ClaimTemplateMeta]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           volumes:
#           - name: scratch
#             ephemeral:
#               volumeClaimTemplate:
#       -         metadata: {name: scratch}
#                 spec:
#                   accessModes: [ReadWriteOnce]
#                   resources:
#                     requests: {storage: 1Gi}
package lib.crdpolicy.rules.pod.ephemeral_claim

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, metadata] in visit.nodes["core.ClaimTemplateMeta"]
	some field in choice.given(metadata, object.keys(metadata) - {"labels", "annotations"})
	finding := {
		"path": array.concat(path, [field]),
		"message": sprintf("the template of a claim takes no %s, only labels and annotations", [field]),
		"fix": "remove it",
	}
}

findings contains finding if {
	host.object.kind == "Pod"
	some [path, volume] in visit.nodes["core.Volume"]
	volume.ephemeral
	length := count(concat("-", [host.object.metadata.name, volume.name]))
	length > 253
	finding := {
		"path": array.concat(path, ["name"]),
		"message": sprintf("the claim's name, made of the pod's and the volume's, has %d characters; the limit is 253", [length]),
		"fix": "shorten one of them",
	}
}
