# METADATA
# title: Another CRD of the group has one of these names
# description: |
#   Within a group, plurals, singulars and short names share one pool, and kinds and list kinds another. The server stores
#   the later CRD with the condition `NamesAccepted=False`, and never serves its resources.
# custom:
#   effect: hazard
#   needs: documents
#   triggers: [facts.neighbours]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool, shortNames: [pl]}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#         ---
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: plans.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#       -   names: {plural: plans, kind: Plan, shortNames: [pl]}
#       +   names: {plural: plans, kind: Plan, shortNames: [pn]}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.crd.name_clash

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.words

findings contains shape.fault(["spec", "names"], steps, message, "rename one of the two") if {
	some name, others in _rivals
	other := min(others)
	[steps, taken] := min(_clashes(other[2]))
	message := sprintf(
		"%s is taken by the CRD %s (%s:%d); whichever is created second is stored and never served",
		[words.quote(taken), words.quote(name), other[0], other[1]],
	)
}

# The editions of each other CRD that clash with this one.
_rivals[other.name] contains [other.file, other.line, other.names] if {
	some other in host.facts.neighbours
	other.names.plural != crds.spec.names.plural
	_clashes(other.names) != set()
}

_clashes(theirs) := {[steps, name] |
	some [pool, name, steps] in _claims(crds.spec.names)
	some claim in _claims(theirs)
	[claim[0], claim[1]] == [pool, name]
}

# Each name with its pool, and the field that gives it or its default.
_claims(names) := array.concat(
	[
		["kinds", names.kind, ["kind"]],
		["kinds", shape.value_or(names, "listKind", concat("", [names.kind, "List"])), ["listKind"]],
		["resources", names.plural, ["plural"]],
		["resources", shape.value_or(names, "singular", lower(names.kind)), ["singular"]],
	],
	[["resources", name, ["shortNames", i]] | some i, name in names.shortNames],
)
