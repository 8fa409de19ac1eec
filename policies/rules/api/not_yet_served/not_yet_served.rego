# METADATA
# title: The API arrives in a later release
# description: The release is older than this version of the kind, and refuses every object that names it.
# custom:
#   effect: rejected
#   triggers: [api.future]
#   example:
#     target: k8s-1.20
#     diff: |2
#       - apiVersion: policy/v1
#       + apiVersion: policy/v1beta1
#         kind: PodDisruptionBudget
#         metadata: {name: web}
#         spec:
#           minAvailable: 1
#           selector: {matchLabels: {app: web}}
package lib.crdpolicy.rules.api.not_yet_served

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains object.union(finding, words.span(api.record)) if {
	api.record.state == "future"
	finding := {"path": ["apiVersion"], "message": _message, "fix": _fix}
}

_message := sprintf("%s arrives in %s", [api.title, api.record.since]) if {
	api.record.since
} else := sprintf("%s is not in %s; later releases have it, off by default", [api.title, host.target.title])

_fix := sprintf("use %s, which this release serves", [api.record.replacement]) if {
	api.record.replacement
} else := "leave the object out on this release, or require a later one"
