# METADATA
# title: A default is added, changed or removed
# description: |
#   Objects that leave the field out now mean something else, which is a warning. It is an error where a validation
#   rule, a junctor, a list key or a count of fields looks at the field, since such objects may now be refused.
# custom:
#   effect: hazard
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
#                   size: {type: integer, default: 3}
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
#       -             size: {type: integer, default: 5}
#       +             size: {type: integer, default: 3}
package lib.crdpolicy.rules.change.default_changed

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.embedded_types
import data.lib.crdpolicy.words

findings contains finding if some finding in embedded_types.fold(_each)

_each contains finding if {
	some pair in changes.comparable
	some name, _ in pair.new.properties
	old := object.get(pair.old, ["properties", name, "default"], null)
	new := object.get(pair.new, ["properties", name, "default"], null)
	old != new

	consequence := _consequence(pair, name, old, new)
	finding := {
		"path": changes.at(pair, ["properties", name, "default"]),
		"severity": consequence.severity,
		"message": sprintf("%s %s, so objects that leave it out %s", [changes.field(pair, [name]), _change(old, new), consequence.text]),
		"fix": "keep the default as it was, or change it in a new version only",
	}
}

_change(old, new) := sprintf("gains the default %s", [words.quote(new)]) if {
	old == null
} else := sprintf("loses its default %s", [words.quote(old)]) if {
	new == null
} else := sprintf("changes its default from %s to %s", [words.quote(old), words.quote(new)])

# Undefined where nobody can tell: the field is new, or all objects had to set it.
_consequence(pair, name, old, new) := {"severity": "error", "text": sprintf("may now fail %s", [checks[0]])} if {
	not _had_to_be_set(pair, name)
	checks := array.concat(_counts(pair.new, old, new), [condition.text |
		some condition in changes.conditions(pair)
		_reaches(condition, pair, name)
	])
	checks != []
} else := {"severity": "warning", "text": "mean something else"} if {
	not _had_to_be_set(pair, name)
	changes.child(pair.old, name)
}

_had_to_be_set(pair, name) if {
	name in pair.old.required
	not changes.defaulted(pair.old, name)
}

_counts(node, old, new) := ["maxProperties"] if {
	old == null
	node.maxProperties < count(node.properties)
} else := ["minProperties"] if {
	new == null
	node.minProperties > 0
} else := []

# It must name each field on the way down.
_reaches(condition, pair, name) if {
	every step in array.concat(array.slice(pair.field, condition.depth, count(pair.field)), [name]) {
		_looks_at(condition.text, step)
	}
}

_looks_at(_, name) if name in {"[*]", "*"}

# In a rule, a name is spelled with escapes for its punctuation.
_looks_at(text, name) if {
	escaped := strings.replace_n({"-": "__dash__", ".": "__dot__", "/": "__slash__", "__": "__underscores__"}, name)
	some word in regex.find_n(`\w+`, text, -1)
	word in {escaped, sprintf("__%s__", [name])}
}

_looks_at(text, name) if contains(text, json.marshal(name))
