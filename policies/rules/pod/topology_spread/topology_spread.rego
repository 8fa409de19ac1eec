# METADATA
# title: Topology spread constraints repeat or conflict
# description: |
#   A pod has one constraint for each pair of `topologyKey` and `whenUnsatisfiable`. `minDomains` only applies to
#   DoNotSchedule.
# custom:
#   effect: rejected
#   triggers: [core.TopologySpreadConstraint]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           topologySpreadConstraints:
#           - maxSkew: 1
#             topologyKey: topology.kubernetes.io/zone
#             minDomains: 3
#       -     whenUnsatisfiable: ScheduleAnyway
#       +     whenUnsatisfiable: DoNotSchedule
package lib.crdpolicy.rules.pod.topology_spread

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains finding if {
	some path in shape.repeats({place: [constraint.topologyKey, constraint.whenUnsatisfiable] |
		some [place, constraint] in visit.nodes["core.TopologySpreadConstraint"]
	})
	finding := {
		"path": array.concat(path, ["topologyKey"]),
		"message": "an earlier constraint has the same topologyKey and whenUnsatisfiable",
		"fix": "merge the two",
	}
}

findings contains finding if {
	some [path, constraint] in visit.nodes["core.TopologySpreadConstraint"]
	constraint.minDomains
	constraint.whenUnsatisfiable == "ScheduleAnyway"
	finding := {
		"path": array.concat(path, ["minDomains"]),
		"message": "minDomains needs whenUnsatisfiable: DoNotSchedule",
		"fix": "remove it, or use DoNotSchedule",
	}
}
