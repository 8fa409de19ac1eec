# METADATA
# title: The options of a mount conflict
# description: |
#   `subPath` excludes `subPathExpr`. Only a privileged container may propagate mounts both ways. `recursiveReadOnly` needs
#   `readOnly`, and no propagation.
# custom:
#   effect: rejected
#   triggers:
#   - core.VolumeMount.subPathExpr
#   - 'core.VolumeMount.mountPropagation~^Bidirectional$'
#   - core.VolumeMount.recursiveReadOnly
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
#       +     securityContext: {privileged: true}
#             volumeMounts: [{name: mounts, mountPath: /mnt, mountPropagation: Bidirectional}]
#           volumes: [{name: mounts, hostPath: {path: /mnt}}]
package lib.crdpolicy.rules.pod.mount_options

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.visit

findings contains choice.several(path, "the mount", choice.given(mount, ["subPath", "subPathExpr"])) if {
	some [path, mount] in visit.nodes["core.VolumeMount"]
	mount.subPathExpr
}

findings contains finding if {
	some [path, container] in visit.nodes["core.Container"]
	some index, mount in container.volumeMounts
	mount.mountPropagation == "Bidirectional"
	not container.securityContext.privileged
	finding := {
		"path": array.concat(path, ["volumeMounts", index, "mountPropagation"]),
		"message": "Bidirectional propagation needs a privileged container",
		"fix": "use HostToContainer, or set securityContext.privileged",
	}
}

findings contains finding if {
	some [path, mount] in visit.nodes["core.VolumeMount"]
	mount.recursiveReadOnly in {"Enabled", "IfPossible"}
	[object.get(mount, "readOnly", false), object.get(mount, "mountPropagation", "None")] != [true, "None"]
	finding := {
		"path": array.concat(path, ["recursiveReadOnly"]),
		"message": "recursiveReadOnly needs a mount that is read-only and does not propagate",
		"fix": "set readOnly: true, and remove any mountPropagation",
	}
}
