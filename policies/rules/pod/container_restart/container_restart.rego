# METADATA
# title: The container cannot have this restart policy
# description: |
#   From 1.29 an init container takes `restartPolicy: Always`, which makes it a sidecar. Other values, and a policy on an
#   ordinary container, need the gate ContainerRestartRules. Without it they are refused or, from 1.34, dropped.
# custom:
#   effect: rejected
#   triggers: [core.Container.restartPolicy, core.Container.restartPolicyRules]
#   example:
#     target: k8s-1.33
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#       -     restartPolicy: Never
#       +   restartPolicy: Never
package lib.crdpolicy.rules.pod.container_restart

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit

findings contains finding if {
	not host.target.gates.ContainerRestartRules
	some [path, container] in visit.nodes["core.Container"]
	finding := _without_rules(array.concat(path, ["restartPolicy"]), container.restartPolicy)
}

findings contains finding if {
	some [path, container] in visit.nodes["core.Container"]
	container.restartPolicyRules != []
	not container.restartPolicy
	finding := {
		"path": array.concat(path, ["restartPolicy"]),
		"message": "restartPolicyRules need a restartPolicy on the container",
		"fix": "set it to Always, OnFailure or Never",
	}
}

_without_rules(path, policy) := gates.dropped(path, "an init container's restartPolicy", "SidecarContainers") if {
	pods.in_init_container(path)
	not host.target.gates.SidecarContainers
} else := gates.dropped(path, "this restartPolicy", "ContainerRestartRules") if {
	host.target.behaviours.restart_policy_dropped_with_rules
	not _makes_sidecar(path, policy)
} else := {
	"path": path,
	"message": "a container's restartPolicy can only be Always, and only on an init container; others arrive in 1.35",
	"fix": "remove it, or move it up to the pod's spec",
	"since": "1.35",
} if {
	not _makes_sidecar(path, policy)
}

_makes_sidecar(path, "Always") if pods.in_init_container(path)
