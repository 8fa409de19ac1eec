# METADATA
# title: The pod's host name is not allowed
# description: |
#   `hostname` and `subdomain` are each one DNS label, without dots; a StatefulSet replaces both, so they are not checked
#   there. `hostnameOverride` excludes `hostNetwork` and `setHostnameAsFQDN`.
# custom:
#   effect: rejected
#   triggers: [core.PodSpec.hostname, core.PodSpec.subdomain, core.PodSpec.hostnameOverride]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#       -   hostname: web.example.com
#       +   hostname: web
package lib.crdpolicy.rules.pod.hostname

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.host
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	not host.object.kind == "StatefulSet"
	format := host.target.formats["dns-label"]
	some [path, pod] in visit.nodes["core.PodSpec"]
	some field in choice.given(pod, ["hostname", "subdomain"])
	not values.has_format(pod[field], format)
	finding := {
		"path": array.concat(path, [field]),
		"message": sprintf("%s %s is not valid", [field, words.quote(pod[field])]),
		"fix": sprintf("it must %s", [format.must]),
	}
}

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.hostnameOverride
	some field in ["hostNetwork", "setHostnameAsFQDN"]
	pod[field]
	finding := {
		"path": array.concat(path, ["hostnameOverride"]),
		"message": sprintf("hostnameOverride cannot be used with %s", [field]),
		"fix": "remove one of them",
	}
}
