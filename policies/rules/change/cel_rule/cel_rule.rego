# METADATA
# title: A validation rule is new or different
# description: |
#   What a rule refuses is not decided, so it is shown with any rule that it replaces. Rules that are removed,
#   reordered, laid out anew or given another message are harmless, as is one that begins `!has(self.FIELD) ||` for a
#   new field.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   triggers: [facts.previous]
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
#                   size:
#                     type: integer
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
#       -               x-kubernetes-validations: [{rule: self % 2 == 1}]
package lib.crdpolicy.rules.change.cel_rule

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.mismatch
import data.lib.crdpolicy.words

findings contains finding if {
	some pair in changes.comparable
	some i, entry in pair.new["x-kubernetes-validations"]
	not _implied(entry, pair.old)
	not _concerns_new_field(entry, pair)
	finding := {
		"path": changes.at(pair, ["x-kubernetes-validations", i, "rule"]),
		"message": sprintf(
			"%s gains the rule %s%s, which may refuse objects that it took",
			[changes.place(pair), _text(entry), _replaced(pair)],
		),
		"fix": "check the existing objects with --objects, and make an exception if they pass",
	}
}

_implied(entry, node) if {
	some other in node["x-kubernetes-validations"]
	_tokens(other.rule) == _tokens(entry.rule)
	_on_create(other) == _on_create(entry)
}

# White space counts only within strings, and between two words.
_tokens(rule) := regex.find_n(`(?s)""".*?"""|\x27{3}.*?\x27{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*|\w+|\S`, rule, -1)

default _on_create(_) := false

_on_create(entry) if entry.optionalOldSelf == true

# Only a conditional binds more loosely than ||.
_concerns_new_field(entry, pair) if {
	tokens := _tokens(entry.rule)
	array.slice(tokens, 0, 9) == ["!", "has", "(", "self", ".", tokens[5], ")", "|", "|"]
	not "?" in tokens
	pair.new.properties[tokens[5]]
	changes.never_set(pair, tokens[5])
}

_text(entry) := sprintf("%s (with optionalOldSelf)", [mismatch.rule_text(entry.rule)]) if {
	_on_create(entry)
} else := mismatch.rule_text(entry.rule)

_replaced(pair) := sprintf(" in place of %s", [words.all_of(gone)]) if {
	gone := [_text(entry) | some entry in pair.old["x-kubernetes-validations"]; not _implied(entry, pair.new)]
	gone != []
} else := ""
