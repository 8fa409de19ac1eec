# METADATA
# title: The API is off by default
# description: |
#   The release has this version of the kind, but serves it only when the API server is told to.
#   That holds for every alpha API, and for beta APIs that arrived in 1.24 or later.
#   If your cluster turns it on, say so with `--runtime-config` and `--feature-gates`.
# custom:
#   effect: rejected
#   triggers: [api.off]
#   example:
#     target: k8s-1.20
#     diff: |2
#       - apiVersion: scheduling.k8s.io/v1alpha1
#       + apiVersion: scheduling.k8s.io/v1
#         kind: PriorityClass
#         metadata: {name: high}
#         value: 1000
package lib.crdpolicy.rules.api.off_by_default

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains object.union(finding, words.span(api.record)) if {
	api.record.state == "off"
	finding := {
		"path": ["apiVersion"],
		"message": sprintf("%s is turned off in %s%s", [api.title, host.target.title, api.successor]),
		"fix": _fix,
	}
}

_fix := api.remedy.fix if {
	api.record.replacement
} else := sprintf("if the cluster turns it on, pass --runtime-config %s=true%s", [host.object.apiVersion, _gate])

default _gate := ""

_gate := sprintf(" --feature-gates %s=true", [api.record.gate])
