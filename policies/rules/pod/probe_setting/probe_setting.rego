# METADATA
# title: The setting does not suit this sort of probe
# description: |
#   One success always satisfies a liveness or startup probe. A readiness probe stops no container, so it has no grace
#   period.
# custom:
#   effect: rejected
#   triggers: ['core.Probe.successThreshold~^([^01]|..)', core.ReadinessProbe.terminationGracePeriodSeconds]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#             livenessProbe:
#               tcpSocket: {port: 80}
#       -       successThreshold: 2
package lib.crdpolicy.rules.pod.probe_setting

import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, probe] in visit.nodes["core.Probe"]
	probe.successThreshold > 1
	finding := {
		"path": array.concat(path, ["successThreshold"]),
		"message": sprintf("successThreshold must be 1 in a %s", [path[count(path) - 1]]),
		"fix": "remove it",
	}
}

findings contains finding if {
	some [path, probe] in visit.nodes["core.ReadinessProbe"]
	probe.terminationGracePeriodSeconds
	finding := {
		"path": array.concat(path, ["terminationGracePeriodSeconds"]),
		"message": "a readinessProbe takes no terminationGracePeriodSeconds",
		"fix": "remove it",
	}
}
