# METADATA
# title: kubectl apply cannot use generateName
# description: |
#   The server makes a name from `generateName`, but `kubectl apply` needs one to look the object up, and refuses. Argo
#   CD creates its hooks instead of applying them, so they are exempt.
# custom:
#   effect: client
#   severity: warning
#   triggers: [meta.ObjectMeta.generateName]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#       - metadata: {generateName: settings-}
#       + metadata: {name: settings}
package lib.crdpolicy.rules.client.generate_name

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(["metadata"], ["generateName"], message, "set metadata.name, or use kubectl create") if {
	not _is_argo_hook
	some [["metadata"], metadata] in visit.nodes["meta.ObjectMeta"]
	shape.given(metadata, "generateName")
	not shape.given(metadata, "name")
	not metadata.annotations["argocd.argoproj.io/hook"]
	message := "kubectl apply refuses an object that has generateName and no name"
}

_is_argo_hook if {
	host.facts.delivery.tool == "argocd"
	host.facts.delivery.hook
}
