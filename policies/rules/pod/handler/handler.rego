# METADATA
# title: A probe or hook has no action, or several
# description: |
#   A probe and a lifecycle hook each take exactly one action. An action that the release lacks is dropped first, and then
#   counts as missing.
# custom:
#   effect: rejected
#   triggers: [core.Probe, core.ReadinessProbe, core.LifecycleHandler]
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
#             readinessProbe:
#               httpGet: {path: /ready, port: 80}
#       -       tcpSocket: {port: 80}
package lib.crdpolicy.rules.pod.handler

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.visit

findings contains choice.finding(path, "the probe", actions, ["exec", "httpGet", "tcpSocket"]) if {
	some family in ["core.Probe", "core.ReadinessProbe"]
	some [path, probe] in visit.nodes[family]
	actions := object.keys(probe) & {"exec", "httpGet", "tcpSocket", "grpc"}
	count(actions) != 1
}

findings contains choice.finding(path, "the hook", object.keys(hook), ["exec", "httpGet"]) if {
	some [path, hook] in visit.nodes["core.LifecycleHandler"]
	count(hook) != 1
}
