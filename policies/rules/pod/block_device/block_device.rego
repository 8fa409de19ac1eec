# METADATA
# title: A raw block device is not a claim, or is used twice
# description: |
#   A volume under `volumeDevices` must be a claim. The container uses it once, and mounts neither it nor anything else at
#   its path.
# custom:
#   effect: rejected
#   triggers: [core.VolumeDevice]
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
#             volumeDevices: [{name: disk, devicePath: /dev/xvda}]
#           volumes:
#           - name: disk
#       -     hostPath: {path: /dev/sdb}
#       +     persistentVolumeClaim: {claimName: disk}
package lib.crdpolicy.rules.pod.block_device

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	templates := {claim.metadata.name | some [_, claim] in visit.nodes["apps.ClaimTemplate"]}
	unclaimed := {volume.name |
		some [_, volume] in visit.nodes["core.Volume"]
		object.keys(volume) & {"persistentVolumeClaim", "ephemeral"} == set()
	}
	some [path, device] in visit.nodes["core.VolumeDevice"]
	device.name in unclaimed
	not device.name in templates
	finding := {
		"path": array.concat(path, ["name"]),
		"message": sprintf("the volume %s is not a claim, so it cannot be a block device", [words.quote(device.name)]),
		"fix": "use a persistentVolumeClaim, or move it to volumeMounts",
	}
}

findings contains finding if {
	some [path, container] in visit.nodes["core.Container"]
	some [field, twin] in [["name", "name"], ["devicePath", "mountPath"]]
	mounts := {[0, i]: mount[twin] | some i, mount in container.volumeMounts}
	devices := {[1, i]: device[field] | some i, device in container.volumeDevices}
	some [1, index] in shape.repeats(object.union(mounts, devices))
	finding := {
		"path": array.concat(path, ["volumeDevices", index, field]),
		"message": sprintf("the container already uses %s for a mount or device", [words.quote(devices[[1, index]])]),
		"fix": "remove or change one of the two",
	}
}
