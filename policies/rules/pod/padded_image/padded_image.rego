# METADATA
# title: The image has white space around it
# description: |
#   The server refuses such a Pod. It accepts such a template, and then refuses each pod that is made from it.
# custom:
#   effect: rejected
#   triggers: ['core.Container.image~^\s|\s$']
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#       -     image: "nginx "
#       +     image: nginx
package lib.crdpolicy.rules.pod.padded_image

import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, container] in visit.nodes["core.Container"]
	container.image != trim_space(container.image)
	finding := object.union(_outcome(container.image), {"path": array.concat(path, ["image"]), "fix": "remove the white space"})
}

# A template's image of blanks alone is a placeholder, which OpenShift's image triggers fill in.
_outcome(image) := {"message": sprintf("the image %s starts or ends with white space", [words.quote(image)])} if {
	host.object.kind == "Pod"
} else := {
	"effect": "hazard",
	"message": sprintf("the image %s starts or ends with white space, so no pod can be made from this template", [words.quote(image)]),
} if {
	trim_space(image) != ""
}
