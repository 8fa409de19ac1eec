# METADATA
# title: The API is deprecated
# description: The release still serves this version of the kind, but a later one removes it.
# custom:
#   effect: deprecated
#   triggers: [api.deprecated]
#   example:
#     target: k8s-1.21
#     diff: |2
#       - apiVersion: scheduling.k8s.io/v1beta1
#       + apiVersion: scheduling.k8s.io/v1
#         kind: PriorityClass
#         metadata: {name: high}
#         value: 1000
package lib.crdpolicy.rules.api.deprecated

import data.lib.crdpolicy.api
import data.lib.crdpolicy.words

findings contains object.union_n([finding, _remedy, words.span(api.record)]) if {
	api.record.state == "served"
	finding := {
		"path": ["apiVersion"],
		"message": sprintf("%s is deprecated since %s%s%s", [api.title, api.record.deprecated, _removal, api.successor]),
	}
}

default _removal := ""

_removal := sprintf(" and removed in %s", [api.record.removed])

_remedy := api.remedy if {
	object.filter(api.record, ["replacement", "advice"]) != {}
} else := {"fix": "no newer version is served here; move the object when you upgrade"}
