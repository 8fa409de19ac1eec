# METADATA
# title: A validation rule is new or different
# description: |
#   A rule is harmless if every old object must pass it, given the fields that are new or were required, their enums and
#   defaults, and the old rules. So are rules that are removed, reordered, laid out anew or given another message. A rule
#   with `oldSelf` that every unchanged object passes, such as `self == oldSelf`, is a warning. Any other is an error.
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

findings contains object.union(finding, {"path": changes.at(pair, ["x-kubernetes-validations", i, "rule"])}) if {
	some pair in changes.comparable
	some i, entry in pair.new["x-kubernetes-validations"]
	not _implied(entry, pair.old)
	not _concerns_new_field(entry, pair)
	gain := sprintf("%s gains the rule %s%s", [changes.place(pair), _text(entry), _replaced(pair)])
	finding := _finding(gain, _known(pair, i))
}

_known(pair, i) := change if {
	change := changes.rule_change(pair, i)
} else := {"holds": false}

# Undefined for a rule that holds, and does not look at changes.
_finding(gain, known) := {
	"message": sprintf("%s, which may refuse objects that it took", [gain]),
	"fix": "check the existing objects with --objects, and make an exception if they pass",
} if {
	not known.holds
} else := {
	"severity": "warning",
	"message": sprintf("%s, which makes it immutable", [gain]),
	"fix": "make sure that no user or controller changes it",
} if {
	known.immutable
} else := {
	"severity": "warning",
	"message": sprintf("%s, which refuses no stored object but limits how it may change, as for an immutable field", [gain]),
	"fix": "make sure that no user or controller makes such a change",
} if {
	known.transition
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
