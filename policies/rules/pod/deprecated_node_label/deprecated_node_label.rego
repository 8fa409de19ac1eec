# METADATA
# title: The pod is placed by a deprecated node label
# description: |
#   Nodes may stop carrying the label, and the pod then no longer finds one.
# custom:
#   effect: deprecated
#   triggers:
#   - 'core.PodSpec.nodeSelector~beta\.|/master'
#   - 'node.Scheduling.nodeSelector~beta\.|/master'
#   - 'core.NodeSelectorRequirement.key~beta\.|/master'
#   - 'core.PodAffinityTerm.topologyKey~beta\.'
#   - 'core.TopologySpreadConstraint.topologyKey~beta\.'
#   - apps.StatefulSetTemplate
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#       -   nodeSelector: {beta.kubernetes.io/os: linux}
#       +   nodeSelector: {kubernetes.io/os: linux}
package lib.crdpolicy.rules.pod.deprecated_node_label

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, label] in _uses
	notice := host.target.tables.deprecated_node_labels[label]
	finding := {
		"path": path,
		"message": sprintf("the node label %s is deprecated since %s", [label, notice.since]),
		"fix": sprintf("use %s", [notice.replacement]),
	}
}

_uses contains [array.concat(path, ["spec", "nodeSelector", label]), label] if {
	some [path, template] in pods.templates
	some label, _ in template.spec.nodeSelector
}

_uses contains [array.concat(path, ["nodeSelector", label]), label] if {
	some [path, scheduling] in visit.nodes["node.Scheduling"]
	some label, _ in scheduling.nodeSelector
}

_uses contains [array.concat(path, ["key"]), requirement.key] if some [path, requirement] in visit.nodes["core.NodeSelectorRequirement"]

_uses contains [array.concat(path, ["topologyKey"]), term.topologyKey] if some [path, term] in visit.nodes["core.PodAffinityTerm"]

_uses contains [array.concat(path, ["topologyKey"]), constraint.topologyKey] if {
	some [path, constraint] in visit.nodes["core.TopologySpreadConstraint"]
}

# The spec of an older StatefulSet has no nodes, as the server does not validate it.
_uses contains [array.concat(array.concat(path, ["spec"]), below), label] if {
	some [path, template] in visit.nodes["apps.StatefulSetTemplate"]
	placement := object.filter(template.spec, ["affinity", "topologySpreadConstraints"])
	regex.match(`beta\.|/master`, json.marshal(placement))
	walk(placement, [below, label])
	below[count(below) - 1] in {"key", "topologyKey"}
}
