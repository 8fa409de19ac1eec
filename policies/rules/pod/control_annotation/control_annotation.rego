# METADATA
# title: An annotation that Kubernetes reads has an invalid value
# description: |
#   The server checks a pod's deletion cost, the mark of a mirror pod, and the JSON of the old tolerations annotation.
# custom:
#   effect: rejected
#   triggers:
#   - 'core.PodTemplateMeta.annotations~deletion-cost|config\.mirror|/tolerations'
#   - 'meta.ObjectMeta.annotations~deletion-cost|config\.mirror|/tolerations'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         spec:
#           containers: [{name: web, image: nginx}]
#         metadata:
#           name: web
#       -   annotations: {controller.kubernetes.io/pod-deletion-cost: high}
#       +   annotations: {controller.kubernetes.io/pod-deletion-cost: "100"}
package lib.crdpolicy.rules.pod.control_annotation

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.values
import data.lib.crdpolicy.words

findings contains object.union(_fault(annotation.key, annotation), {"path": annotation.path}) if some annotation in pods.annotations

_fault("controller.kubernetes.io/pod-deletion-cost", annotation) := {
	"message": sprintf("the deletion cost %s is not a 32-bit integer", [words.quote(annotation.value)]),
	"fix": "write a whole number, without a plus sign or leading zeros",
} if {
	host.target.gates.PodDeletionCost
	not _is_cost(annotation.value)
}

_fault("kubernetes.io/config.mirror", annotation) := {
	"message": "a mirror pod needs a nodeName",
	"fix": "remove the annotation, which is the kubelet's",
} if {
	object.get(annotation.spec, "nodeName", "") == ""
}

_fault("scheduler.alpha.kubernetes.io/tolerations", annotation) := {
	"message": "the annotation is not a JSON list of tolerations",
	"fix": "use the field tolerations; the annotation has no effect",
} if {
	annotation.value != ""
	not _is_toleration_list(annotation.value)
}

_is_cost(text) if {
	regex.match(`^(0|-\d+|[1-9]\d*)$`, text)
	values.fits(units.parse(text), "int32")
}

_is_toleration_list(text) if {
	list := json.unmarshal(text)
	is_array(list)
	every toleration in list {
		object.get(toleration, "operator", "") in {"", "Equal", "Exists"}
	}
}
