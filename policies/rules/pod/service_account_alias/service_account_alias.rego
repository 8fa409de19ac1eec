# METADATA
# title: The old serviceAccount field holds an invalid name
# description: |
#   Where `serviceAccountName` is absent, the server takes it from `serviceAccount`, and checks it as such.
# custom:
#   effect: rejected
#   triggers: [core.PodSpec.serviceAccount]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#       -   serviceAccount: Web
#       +   serviceAccountName: web
package lib.crdpolicy.rules.pod.service_account_alias

import data.lib.crdpolicy.host
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	object.get(pod, "serviceAccountName", "") == ""
	pod.serviceAccount != ""
	format := host.target.formats["dns-subdomain"]
	not values.has_format(pod.serviceAccount, format)
	finding := {
		"path": array.concat(path, ["serviceAccount"]),
		"message": sprintf("serviceAccount %s is not valid", [words.quote(pod.serviceAccount)]),
		"fix": sprintf("it must %s", [format.must]),
	}
}
