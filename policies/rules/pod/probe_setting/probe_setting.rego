# METADATA
# title: The setting does not suit this sort of probe
# description: |
#   One success always satisfies a liveness or startup probe. A readiness probe stops no container, so it has no grace
#   period.
# custom:
#   effect: rejected
#   triggers: ['core.Probe.successThreshold~^([^01]|..)', core.Probe.terminationGracePeriodSeconds, fault.gated]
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

import data.lib.crdpolicy.paths
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, probe] in visit.nodes["core.Probe"]
	probe.successThreshold > 1
	not "readinessProbe" in path
	finding := {
		"path": array.concat(path, ["successThreshold"]),
		"message": sprintf("successThreshold must be 1 in a %s", [path[count(path) - 1]]),
		"fix": "remove it",
	}
}

findings contains finding if {
	some path in _grace_periods
	"readinessProbe" in path
	finding := {"path": path, "message": "a readinessProbe takes no terminationGracePeriodSeconds", "fix": "remove it"}
}

_grace_periods contains array.concat(path, ["terminationGracePeriodSeconds"]) if {
	some [path, probe] in visit.nodes["core.Probe"]
	probe.terminationGracePeriodSeconds
}

# While the gate is off, the server drops the field from the other probes only.
_grace_periods contains fault.path if {
	some fault in visit.faults.gated
	fault.field == "terminationGracePeriodSeconds"
	some [path, _] in visit.nodes["core.Probe"]
	path == paths.parent(fault.path)
}
