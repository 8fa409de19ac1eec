# METADATA
# title: A validation rule uses something that the release lacks
# description: |
#   CEL libraries arrive over time, and a new CRD may use one only from the release after the one that ships it, so that
#   a cluster can roll back. The whole CRD is refused.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.cel_features]
#   example:
#     target: k8s-1.30
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     network:
#                       type: string
#                       maxLength: 43
#       -               x-kubernetes-validations: [{rule: isCIDR(self)}]
#       +               format: cidr
package lib.crdpolicy.rules.crd.cel_feature

import data.lib.crdpolicy.host
import data.lib.crdpolicy.stored_crd

findings contains finding if {
	some expression in host.facts.cel_features
	names := [name | some name in expression.uses; _missing[name]]
	names != []
	not stored_crd.has_expression(expression.path)
	some behaviour in {_missing[name] | some name in names}

	library := host.target.tables.cel_features[behaviour]
	span := object.filter(object.get(host.target.spans, behaviour, {}), ["since"])
	used := [_shown(name) | some name in library.uses; name in names]
	finding := object.union(span, {
		"path": expression.path,
		"message": sprintf("%s %s", [used[0], _need(span)]),
		"fix": library.instead,
		"subject": used[0],
	})
}

_missing[name] := behaviour if {
	some behaviour, library in host.target.tables.cel_features
	not host.target.behaviours[behaviour]
	some name in library.uses
}

_need(span) := sprintf("needs %s; %s refuses the CRD", [span.since, host.target.title]) if {
	span.since
} else := "cannot be used in a new CRD on any release yet"

_shown(name) := _phrases[name] if {
	name in object.keys(_phrases)
} else := split(name, "/")[0]

_phrases := {
	"optional syntax": "the optional syntax .? or [?",
	"global matches": "matches(text, pattern)",
	"mixed comparison": "ordering an integer against a double",
	"reserved word": "a reserved word as a plain field name",
	"all/3": "all with two variables",
	"exists/3": "exists with two variables",
	"exists_one/3": "exists_one with two variables",
}
