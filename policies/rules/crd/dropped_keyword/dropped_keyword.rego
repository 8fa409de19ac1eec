# METADATA
# title: The release drops this keyword of a schema
# description: |
#   The keyword is newer than the release, or behind a gate that is off. The CRD is stored without it, and its resources
#   are not held to it. kubectl's validation and server-side apply refuse a keyword that the release does not know, except
#   below `items` and `additionalProperties`. They do not notice a gate.
# custom:
#   effect: dropped
#   triggers:
#     - schema.nullable
#     - schema.x-kubernetes-preserve-unknown-fields
#     - schema.x-kubernetes-embedded-resource
#     - schema.x-kubernetes-int-or-string
#     - schema.x-kubernetes-list-type
#     - schema.x-kubernetes-list-map-keys
#     - schema.x-kubernetes-map-type
#     - schema.x-kubernetes-validations
#   example:
#     target: k8s-1.24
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
#                     size:
#                       type: integer
#       -               x-kubernetes-validations:
#       -                 - rule: self > 0
#       +               minimum: 1
package lib.crdpolicy.rules.crd.dropped_keyword

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schema_visit
import data.lib.crdpolicy.schemas

findings contains _too_new(node, node.path, keyword, entry.arrives) if {
	some keyword, entry in _to_come
	keywords.types[keyword]
	some node in schema_visit.uses[keyword]
	node.value[keyword] != null
}

findings contains _too_new(inner.node, inner.path, name, entry.arrives) if {
	host.target.behaviours.schema_validation_rules
	some name, entry in _to_come
	some inner in schemas.inner_mappings
	inner.types[name]
	inner.value[name] != null
}

# Inside a junctor the server keeps them, and crd/junctor refuses them.
findings contains _gated(node.path, "x-kubernetes-validations", "CustomResourceValidationExpressions") if {
	not host.target.behaviours.schema_validation_rules
	some node in schemas.using("x-kubernetes-validations")
	schemas.shapes(node)
}

findings contains _gated(entry.path, "optionalOldSelf", "CRDValidationRatcheting") if {
	not host.target.behaviours.cel_optional_old_self
	not _to_come.optionalOldSelf
	some entry in schemas.validations
	entry.value.optionalOldSelf == true
}

_to_come := host.target.tables.schema_keywords_to_come

_too_new(node, path, name, release) := object.union(schemas.unknown_grade(node), {
	"path": array.concat(path, [name]),
	"message": sprintf("%s needs %s; %s; before %s, %s", [name, release, schemas.fate(node), release, _losses[name]]),
	"fix": sprintf("remove it, or require %s or later", [release]),
	"since": release,
	"subject": name,
})

_gated(path, name, gate) := object.union(finding, {"message": sprintf("%s; %s", [finding.message, _losses[name]]), "subject": name}) if {
	finding := gates.dropped(array.concat(path, [name]), name, gate)
}

_losses := {
	"nullable": "a null is refused here",
	"x-kubernetes-preserve-unknown-fields": "unknown fields are kept everywhere",
	"x-kubernetes-embedded-resource": "the embedded object's kind and metadata are not checked",
	"x-kubernetes-int-or-string": "it does not restrict the value",
	"x-kubernetes-list-type": "the list is not checked or merged by its items",
	"x-kubernetes-list-map-keys": "the list is not checked or merged by its keys",
	"x-kubernetes-map-type": "server-side apply merges the object field by field",
	"x-kubernetes-validations": "these validation rules are not enforced",
	"messageExpression": "a failure shows the plain message",
	"reason": "a failure is reported as an invalid value",
	"fieldPath": "a failure is reported at the rule's own node",
	"optionalOldSelf": "the rule is skipped when there is no old value",
}
