# METADATA
# title: matchLabelKeys has no selector, or repeats one of its keys
# description: |
#   `matchLabelKeys` and `mismatchLabelKeys` add the pod's own labels to a `labelSelector`. So there must be one, and it
#   must not already ask for those keys.
# custom:
#   effect: rejected
#   triggers:
#   - core.PodAffinityTerm.matchLabelKeys
#   - core.PodAffinityTerm.mismatchLabelKeys
#   - core.TopologySpreadConstraint.matchLabelKeys
#   example:
#     target: k8s-1.33
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           topologySpreadConstraints:
#           - maxSkew: 1
#             topologyKey: topology.kubernetes.io/zone
#             whenUnsatisfiable: DoNotSchedule
#             labelSelector:
#               matchLabels: {app: web}
#       -     matchLabelKeys: [app, pod-template-hash]
#       +     matchLabelKeys: [pod-template-hash]
package lib.crdpolicy.rules.pod.label_keys

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, term, _] in _terms
	not term.labelSelector
	some field in choice.given(term, ["matchLabelKeys", "mismatchLabelKeys"])
	finding := {"path": array.concat(path, [field]), "message": sprintf("%s needs a labelSelector", [field]), "fix": "add one"}
}

findings contains _repeated(path, index, key, "mismatchLabelKeys") if {
	some [path, term] in visit.nodes["core.PodAffinityTerm"]
	some index, key in term.matchLabelKeys
	key in term.mismatchLabelKeys
}

findings contains _repeated(path, index, key, "the labelSelector") if {
	some [path, term, merges] in _terms
	some index, key in term.matchLabelKeys
	_clashes(key, _mentions(term.labelSelector, key), merges)
}

# Each term comes with whether the server merges its keys into the selector when it creates a Pod.
_terms contains [path, term, true] if some [path, term] in visit.nodes["core.PodAffinityTerm"]

_terms contains [path, term, _merges_spread_keys] if some [path, term] in visit.nodes["core.TopologySpreadConstraint"]

default _merges_spread_keys := false

_merges_spread_keys if host.target.gates.MatchLabelKeysInPodTopologySpreadSelectorMerge

_mentions(selector, key) := count([key | selector.matchLabels[key]]) + count([key |
	some expression in selector.matchExpressions
	expression.key == key
])

_clashes(_, mentions, _) if mentions > 1

_clashes(_, 1, false) if not _merged_already

_clashes(key, 1, true) if {
	host.object.kind == "Pod"
	host.object.metadata.labels[key]
	not _merged_already
}

_merged_already if {
	host.object.kind == "Pod"
	host.operation == "existing"
}

_repeated(path, index, key, place) := {
	"path": array.concat(path, ["matchLabelKeys", index]),
	"message": sprintf("the key %s is also in %s", [words.quote(key), place]),
	"fix": "remove it from one of the two",
}
