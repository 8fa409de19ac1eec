# METADATA
# title: An init container has what only other containers may
# description: |
#   An init container runs to its end, so it takes no probe or hook unless `restartPolicy: Always` makes it a sidecar. Its
#   name must differ from those of the ordinary containers.
# custom:
#   effect: rejected
#   triggers: [core.PodSpec.initContainers]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           initContainers:
#           - name: proxy
#             image: envoy
#       +     restartPolicy: Always
#             readinessProbe:
#               tcpSocket: {port: 9901}
package lib.crdpolicy.rules.pod.init_container

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	some index, container in pod.initContainers
	some field in (object.keys(container) & {"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"})
	not pods.is_sidecar(container)
	finding := {
		"path": array.concat(path, ["initContainers", index, field]),
		"message": sprintf("an init container takes no %s, unless it is a sidecar", [field]),
		"fix": _fix,
	}
}

findings contains finding if {
	some [path, pod] in visit.nodes["core.PodSpec"]
	names := {container.name | some container in pod.containers}
	some index, init in pod.initContainers
	init.name in names
	finding := {
		"path": array.concat(path, ["initContainers", index, "name"]),
		"message": sprintf("an ordinary container is also named %s", [words.quote(init.name)]),
		"fix": "rename one of them",
	}
}

default _fix := "remove it; this target has no sidecars"

_fix := "remove it, or set restartPolicy: Always" if host.target.gates.SidecarContainers
