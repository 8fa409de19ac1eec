# METADATA
# title: The group belongs to the Kubernetes project
# description: |
#   A v1 CRD in `k8s.io`, `kubernetes.io` or a group below them needs the annotation `api-approved.kubernetes.io`: the URL
#   of the pull request that approved the API, or text that starts with `unapproved`. `x-k8s.io` is free.
# custom:
#   effect: rejected
#   triggers:
#     - apiextensions.CustomResourceDefinitionSpec.group~(^|\.)(k8s|kubernetes)\.io$
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata:
#           name: pools.example.k8s.io
#       +   annotations: {api-approved.kubernetes.io: 'unapproved, experimental'}
#         spec:
#           group: example.k8s.io
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.crd.protected_group

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	not crds.legacy
	regex.match(`(^|\.)(k8s|kubernetes)\.io$`, crds.spec.group)
	not _approves(host.object)
	not _as_before
	finding := {
		"path": ["metadata", "annotations", _approval],
		"message": sprintf("the group %s is protected: %s must be a URL, or start with unapproved", [words.quote(crds.spec.group), _approval]),
		"fix": "use a group of your own, or set the annotation",
	}
}

_approval := "api-approved.kubernetes.io"

_approves(crd) if regex.match(`^unapproved|^[A-Za-z][-+.A-Za-z0-9]*://[^/?#\s]+([/?]|$)`, _text(crd))

# An update may leave the annotation missing, or leave it malformed.
_as_before if {
	not _approves(host.old)
	count({_is_missing(host.old), _is_missing(host.object)}) == 1
}

_text(crd) := object.get(crd, ["metadata", "annotations", _approval], "")

_is_missing(crd) if {
	_text(crd) == ""
} else := false
