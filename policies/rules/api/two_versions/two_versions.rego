# METADATA
# title: One object is written under two API versions
# description: |
#   An API version is only a view of a stored object. Two documents with the same kind and name
#   write the same object, so the later one overwrites the earlier, or fails to create it.
#   Documents are compared within one folder, chart or kustomization.
# custom:
#   effect: hazard
#   needs: documents
#   triggers: [facts.twins]
#   example:
#     target: k8s-1.16
#     diff: |2
#       - apiVersion: rbac.authorization.k8s.io/v1beta1
#       - kind: ClusterRole
#       - metadata: {name: reader}
#       - ---
#         apiVersion: rbac.authorization.k8s.io/v1
#         kind: ClusterRole
#         metadata: {name: reader}
package lib.crdpolicy.rules.api.two_versions

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host

findings contains finding if {
	some other in host.facts.twins
	api.same_store(other.apiVersion, host.object.apiVersion)
	_both_served(other.apiVersion)
	not _edition_of_a_crd(other)
	finding := {
		"path": ["apiVersion"],
		"message": sprintf(
			"this %s is also written as %s at %s:%d; both are one object, and the later overwrites the earlier",
			[host.object.kind, other.apiVersion, other.file, other.line],
		),
		"fix": "keep one of the two, or give them different names",
	}
}

_both_served(other) if {
	api.record.state == "served"
	host.target.apis[other][host.object.kind].state == "served"
}

_both_served(other) if {
	not api.record
	not host.target.apis[other]
}

# Projects ship a file for old clusters beside one for new ones.
_edition_of_a_crd(other) if {
	host.object.kind == "CustomResourceDefinition"
	not other.sameFile
}
