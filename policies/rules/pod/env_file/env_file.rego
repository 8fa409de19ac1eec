# METADATA
# title: A variable's file is not in an emptyDir volume
# description: |
#   `fileKeyRef` reads a file that an init container has written to one of the pod's `emptyDir` volumes.
# custom:
#   effect: rejected
#   triggers: [core.FileKeySelector]
#   example:
#     target: k8s-1.35
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers:
#           - name: web
#             image: nginx
#             env:
#             - name: MODE
#               valueFrom:
#                 fileKeyRef: {volumeName: settings, path: app.env, key: MODE}
#       +   volumes: [{name: settings, emptyDir: {}}]
package lib.crdpolicy.rules.pod.env_file

import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains finding if {
	scratch := {volume.name |
		some [_, volume] in visit.nodes["core.Volume"]
		object.keys(volume) - {"name", "emptyDir"} == set()
	}
	some [path, file] in visit.nodes["core.FileKeySelector"]
	not file.volumeName in (scratch | {""})
	finding := {
		"path": array.concat(path, ["volumeName"]),
		"message": sprintf("the pod has no emptyDir volume named %s", [words.quote(file.volumeName)]),
		"fix": "add one under volumes",
	}
}
