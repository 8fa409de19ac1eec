# METADATA
# title: Objects may still be stored in an old version
# description: |
#   `status.storedVersions` lists every version that has ever been the CRD's storage version. While it names an old one,
#   the server refuses any update of the CRD that removes that version, which is how an operator's upgrade fails.
#   Only a CRD that a cluster holds has this status: `scan` reads it, and so does `eval` in the output of `kubectl get`.
# custom:
#   effect: hazard
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: widgets.example.com, uid: 0b9c2f6e-6a1d-4c0e-9d55-3f1f6f0c8a11}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {kind: Widget, plural: widgets}
#           versions:
#           - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
#           - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#         status:
#       -   storedVersions: [v1alpha1, v1]
#       +   storedVersions: [v1]
package lib.crdpolicy.rules.crd.stored_version

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	host.object.kind == "CustomResourceDefinition"

	# The server discards the status of a manifest.
	is_string(host.object.metadata.uid)

	some version in host.object.spec.versions
	version.storage == true
	some index, stored in host.object.status.storedVersions
	stored != version.name
	finding := {
		"path": ["status", "storedVersions", index],
		"message": sprintf(
			"objects may still be stored as %s, so the server refuses a CRD without that version",
			[words.quote(stored)],
		),
		"fix": sprintf(
			"write every object again, which stores it as %s, and then take %s out of status.storedVersions",
			[words.quote(version.name), words.quote(stored)],
		),
	}
}
