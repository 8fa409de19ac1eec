# METADATA
# title: An entry of x-kubernetes-validations is malformed
# description: |
#   `rule` cannot be blank, and needs a `message` if it has several lines. A `message` is one line. `reason` is one of
#   four names. `fieldPath` leads from the rule's node to a declared field, without list indexes.
# custom:
#   effect: rejected
#   triggers: [schema.x-kubernetes-validations]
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
#                     size:
#                       type: integer
#                       x-kubernetes-validations:
#                         - rule: self > 0
#       -                   reason: Invalid
#       +                   reason: FieldValueInvalid
package lib.crdpolicy.rules.crd.cel_entry

import data.lib.crdpolicy.field_paths
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.words

findings contains schemas.fault(entry, ["rule"], "a validation needs a rule", "write one, or remove the entry") if {
	some entry in schemas.validations
	trim_space(_text(entry, "rule")) == ""
}

findings contains schemas.fault(entry, ["rule"], "a rule of several lines needs a message", "add a message") if {
	some entry in schemas.validations
	_text(entry, "message") == ""
	_has_lines(entry.value.rule)
}

findings contains schemas.fault(entry, ["message"], "a message must be one line", "write one line; use >- for a block") if {
	some entry in schemas.validations
	_has_lines(entry.value.message)
}

findings contains schemas.fault(entry, [field], sprintf("%s is only white space", [field]), "remove it") if {
	some field in ["message", "messageExpression"]
	not keywords.to_come(field)
	some entry in schemas.validations
	entry.value[field] != ""
	trim_space(entry.value[field]) == ""
}

findings contains schemas.fault(entry, ["reason"], message, sprintf("use %s", [words.either(_reasons)])) if {
	host.target.behaviours.cel_field_paths
	some entry in schemas.validations
	is_string(entry.value.reason)
	not entry.value.reason in _reasons
	message := sprintf("%s is not a reason", [words.quote(entry.value.reason)])
}

findings contains schemas.fault(entry, ["fieldPath"], message, "write it like .spec.size or .labels['a.io/b'], from the rule's node") if {
	host.target.behaviours.cel_field_paths
	some entry in schemas.validations
	path := entry.value.fieldPath
	count(path) > 0
	not _leads_to_a_field(entry.schema, path)
	message := sprintf("%s does not lead to a declared field", [words.quote(path)])
}

_reasons := {"FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"}

_text(entry, field) := entry.value[field] if {
	entry.value[field] != null
} else := ""

_has_lines(text) if regex.match(`[\r\n]`, trim_space(text))

_leads_to_a_field(schema, path) if field_paths.field(schema, field_paths.names(path)) != null
