# METADATA
# title: A projected or downward API file is ambiguous
# description: |
#   Each item of a projected volume has at most one source, and no two files share a path. A downward API file shows one
#   field, or one resource of a named container.
# custom:
#   effect: rejected
#   triggers: [core.ProjectedVolumeSource, core.DownwardAPIVolumeFile]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           volumes:
#           - name: settings
#             projected:
#               sources:
#               - configMap: {name: web}
#       -         secret: {name: web}
#       +       - secret: {name: web}
package lib.crdpolicy.rules.pod.projection

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains choice.several(path, "the source", object.keys(source)) if {
	some [path, source] in visit.nodes["core.VolumeProjection"]
}

findings contains choice.finding(path, "the file", given, ["fieldRef", "resourceFieldRef"]) if {
	some [path, file] in visit.nodes["core.DownwardAPIVolumeFile"]
	given := object.keys(file) & {"fieldRef", "resourceFieldRef"}
	count(given) != 1
}

findings contains finding if {
	some [path, file] in visit.nodes["core.DownwardAPIVolumeFile"]
	object.get(file.resourceFieldRef, "containerName", "") == ""
	finding := {
		"path": array.concat(path, ["resourceFieldRef", "containerName"]),
		"message": "containerName is required in a volume",
		"fix": "name the container whose resource the file shows",
	}
}

findings contains finding if {
	some [path, volume] in visit.nodes["core.ProjectedVolumeSource"]
	files := {["sources", index, source, "items", position, "path"]: item.path |
		some index, sources in volume.sources
		some source, content in sources
		some position, item in content.items
	}
	some place in shape.repeats(files)
	finding := {
		"path": array.concat(path, place),
		"message": sprintf("the volume already has a file %s", [words.quote(files[place])]),
		"fix": "give each file its own path",
	}
}
