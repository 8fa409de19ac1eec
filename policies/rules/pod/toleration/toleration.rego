# METADATA
# title: The fields of a toleration conflict
# description: |
#   Without a key, the operator must be Exists, which takes no value. `tolerationSeconds` only applies to the effect
#   NoExecute.
# custom:
#   effect: rejected
#   triggers: [core.Toleration]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           tolerations:
#       -   - {effect: NoSchedule}
#       +   - {effect: NoSchedule, operator: Exists}
package lib.crdpolicy.rules.pod.toleration

import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, toleration] in visit.nodes["core.Toleration"]
	not toleration.operator == "Exists"
	object.get(toleration, "key", "") == ""
	finding := {
		"path": array.concat(path, ["operator"]),
		"message": "a toleration without a key needs the operator Exists",
		"fix": "set a key, or operator: Exists",
	}
}

findings contains finding if {
	some [path, toleration] in visit.nodes["core.Toleration"]
	toleration.value != ""
	toleration.operator == "Exists"
	finding := {"path": array.concat(path, ["value"]), "message": "the operator Exists takes no value", "fix": "remove it, or use Equal"}
}

findings contains finding if {
	some [path, toleration] in visit.nodes["core.Toleration"]
	toleration.tolerationSeconds
	not toleration.effect == "NoExecute"
	finding := {
		"path": array.concat(path, ["tolerationSeconds"]),
		"message": "tolerationSeconds needs the effect NoExecute",
		"fix": "remove it, or set effect: NoExecute",
	}
}
