# METADATA
# title: A volume has several sources, or loses its only one
# description: |
#   A volume has one source. One with none is an `emptyDir`, but that default is filled in before a gate drops `csi` or
#   `ephemeral`, which leaves nothing.
# custom:
#   effect: rejected
#   triggers: [core.Volume]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           volumes:
#           - name: site
#       -     emptyDir: {}
#             configMap: {name: site}
package lib.crdpolicy.rules.pod.volume_source

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.visit

findings contains choice.several(path, "the volume", object.keys(volume) - {"name"}) if {
	some [path, volume] in visit.nodes["core.Volume"]
	count(volume) > 2
}

findings contains finding if {
	some fault in visit.faults.gated
	fault.field in {"csi", "ephemeral"}
	some [path, volume] in visit.nodes["core.Volume"]
	path == paths.parent(fault.path)
	object.keys(volume) == {"name"}
	finding := {
		"path": path,
		"message": sprintf("once %s is dropped, the volume has no source", [fault.field]),
		"fix": "use another source",
	}
}
