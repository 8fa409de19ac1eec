# METADATA
# title: A container mounts a volume that the pod lacks
# description: |
#   Each mount and device names one of the pod's `volumes`, or one of a StatefulSet's `volumeClaimTemplates`.
# custom:
#   effect: rejected
#   triggers: [core.VolumeMount, core.VolumeDevice]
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
#       -     volumeMounts: [{name: sites, mountPath: /srv}]
#       +     volumeMounts: [{name: site, mountPath: /srv}]
#           volumes: [{name: site, emptyDir: {}}]
package lib.crdpolicy.rules.pod.unknown_volume

import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(path, mount.name, _names) if {
	some [path, mount] in visit.nodes["core.VolumeMount"]
	not mount.name in _names
}

findings contains _finding(path, device.name, _names) if {
	some [path, device] in visit.nodes["core.VolumeDevice"]
	not device.name in _names
}

_names contains volume.name if some [_, volume] in visit.nodes["core.Volume"]

_names contains claim.metadata.name if some [_, claim] in visit.nodes["apps.ClaimTemplate"]

_finding(path, name, names) := {
	"path": array.concat(path, ["name"]),
	"message": sprintf("the pod has no volume named %s", [words.quote(name)]),
	"fix": _fix(name, names),
} if {
	name != ""
}

_fix(name, names) := sprintf("did you mean %s? If not, add it under volumes", [meant]) if {
	meant := spelling.nearest(name, names)
} else := "add it under volumes"
