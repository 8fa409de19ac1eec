# METADATA
# title: Init containers are declared in an annotation
# description: |
#   Since 1.8 the server removes these annotations without a word, so the init containers never run.
# custom:
#   effect: dropped
#   triggers: ['core.PodTemplateMeta.annotations~/init-container', 'meta.ObjectMeta.annotations~/init-container']
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         spec:
#           containers: [{name: web, image: nginx}]
#         metadata:
#           name: web
#       -   annotations:
#       -     pod.beta.kubernetes.io/init-containers: '[{"name": "prepare", "image": "busybox"}]'
package lib.crdpolicy.rules.pod.init_annotation

import data.lib.crdpolicy.pods

findings contains finding if {
	some annotation in pods.annotations
	regex.match(`^pod\.(alpha|beta)\.kubernetes\.io/init-container(s|-statuses)$`, annotation.key)
	finding := {
		"path": annotation.path,
		"message": sprintf("the server silently drops the annotation %s", [annotation.key]),
		"fix": "use initContainers",
		"silent": true,
	}
}
