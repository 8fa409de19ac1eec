# METADATA
# title: The schema uses a part of JSON Schema that CRDs leave out
# description: |
#   No server takes `$ref`, `id`, `definitions`, `dependencies`, `patternProperties`, `additionalItems`, `uniqueItems:
#   true`, or a list under `items`. `$schema` is refused where the schema must be structural.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceValidation]
#   example:
#     target: k8s-1.34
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
#                     zones:
#                       type: array
#                       items: {type: string}
#       -               uniqueItems: true
#       +               x-kubernetes-list-type: set
package lib.crdpolicy.rules.crd.forbidden_keyword

import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schema_visit
import data.lib.crdpolicy.schemas

findings contains schemas.fault(node, [keyword], sprintf("a CRD's schema cannot have %s", [keyword]), fix) if {
	some keyword, fix in _forbidden
	some node in schemas.using(keyword)
}

findings contains schemas.fault(node, [written], sprintf("a CRD's schema cannot have %s, in any case", [keyword]), fix) if {
	some written, nodes in schema_visit.uses
	some keyword, fix in _forbidden
	written != keyword
	lower(written) == lower(keyword)
	some node in nodes
	keywords.ignore_case(node)
	keywords.said({keyword: node.value[written]}, keyword)
}

findings contains schemas.fault(node, ["$ref"], "a CRD's schema cannot have $ref", "write the schema out in its place") if {
	host.target.behaviours.schema_refs_refused
	some node in schemas.using("$ref")
}

findings contains schemas.fault(node, ["items"], "items must be one schema, not a list of them", "take the dash away") if {
	some node in schemas.using("items")
	is_array(node.value.items)
	node.value.items != []
}

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(node, ["$schema"], "a structural schema cannot have $schema", "remove it") if {
	some node in schemas.using("$schema")
}

_forbidden := {
	"id": "remove it",
	"definitions": "write each definition out where it is used",
	"dependencies": "use a validation rule, or anyOf with required",
	"patternProperties": "use additionalProperties, and a validation rule for the keys",
	"additionalItems": "remove it",
	"uniqueItems": "use x-kubernetes-list-type: set",
}
