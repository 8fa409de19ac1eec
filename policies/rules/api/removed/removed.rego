# METADATA
# title: The API is no longer served
# description: |
#   The release has removed this version of the kind, and refuses every object that names it.
#   Objects already in the cluster live on under the newer version; it is the manifest that breaks.
# custom:
#   effect: rejected
#   triggers: [api.removed]
#   example:
#     target: k8s-1.25
#     diff: |2
#       - apiVersion: policy/v1beta1
#       + apiVersion: policy/v1
#         kind: PodDisruptionBudget
#         metadata: {name: web}
#         spec:
#           minAvailable: 1
#           selector: {matchLabels: {app: web}}
package lib.crdpolicy.rules.api.removed

import data.lib.crdpolicy.api
import data.lib.crdpolicy.words

findings contains object.union_n([finding, api.remedy, words.span(api.record)]) if {
	api.record.state == "removed"
	finding := {
		"path": ["apiVersion"],
		"message": sprintf("%s was removed in %s%s", [api.title, api.record.removed, api.successor]),
	}
}
