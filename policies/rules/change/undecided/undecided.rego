# METADATA
# title: A change that no other rule understands
# description: |
#   A schema keyword that crdpolicy does not know is new or different, or a change lies more than 64 levels deep. It
#   fails, so that nothing passes unseen.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   operations: [update]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   size: {type: integer}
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
#       -             size: {type: integer, const: 3}
#       +             size: {type: integer}
package lib.crdpolicy.rules.change.undecided

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.narrowing
import data.lib.crdpolicy.words

findings contains finding if {
	some pair in changes.comparable
	some keyword, value in object.remove(pair.new, _understood)
	not value in {object.get(pair.old, keyword, null), false}
	not _of_another_tool(keyword)
	finding := {
		"path": changes.at(pair, [keyword]),
		"message": sprintf(
			"%s changes %s from %s to %s, and what that does is not known",
			[changes.place(pair), words.quote(keyword), json.marshal(object.get(pair.old, keyword, null)), json.marshal(value)],
		),
		"fix": "make an exception if the change is harmless",
	}
}

findings contains finding if {
	some pair in changes.too_deep
	finding := {
		"path": pair.path,
		"message": sprintf("%s changes more than 64 levels deep, where schemas are not compared", [pair.version]),
		"fix": "make an exception if the change is harmless",
	}
}

_understood := narrowing.judged | {
	"properties", "additionalProperties", "items", "required", "default", "nullable", "allOf", "anyOf", "oneOf", "not",
	"x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource", "x-kubernetes-validations",
	"x-kubernetes-list-type", "x-kubernetes-list-map-keys",
}

_of_another_tool(keyword) if {
	startswith(keyword, "x-")
	not startswith(keyword, "x-kubernetes-")
}
