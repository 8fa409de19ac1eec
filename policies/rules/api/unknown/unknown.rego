# METADATA
# title: No release has this apiVersion and kind
# description: |
#   The group is one of Kubernetes' own, a slip away from one, or no name that a CRD could have,
#   and no release has this version and kind in it. Kinds of other groups are custom resources.
# custom:
#   effect: rejected
#   triggers: [api.unlisted]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#       - kind: Configmap
#       + kind: ConfigMap
#         metadata: {name: settings}
package lib.crdpolicy.rules.api.unknown

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.words

findings contains _finding if {
	count(host.object.apiVersion) > 0
	count(host.object.kind) > 0
	not api.record
	not host.facts.defined
	_no_custom_resource
}

_group := api.group(host.object.apiVersion)

_no_custom_resource if not contains(_group, ".")

_no_custom_resource if _group in _closed_groups

_no_custom_resource if {
	endswith(_group, ".io")
	spelling.nearest(_group, {api.group(version) | some version in _versions_of_kind} & _closed_groups)
}

# A distribution's own groups are left open: their kinds come and go with the operators that it ships.
_closed_groups := {group |
	some version in object.keys(host.target.apis)
	group := api.group(version)
	not endswith(group, "openshift.io")
}

_versions_of_kind := {version | some version, kinds in host.target.apis; kinds[host.object.kind].state == "served"}

_finding := {
	"path": ["apiVersion"],
	"message": sprintf("%s has no apiVersion %s", [host.object.kind, words.quote(host.object.apiVersion)]),
	"fix": sprintf("use %s", [words.either(_versions_of_kind)]),
} if {
	_versions_of_kind != set()
} else := {
	"path": ["kind"],
	"message": sprintf("there is no kind %s; did you mean %s?", [words.quote(host.object.kind), meant]),
	"fix": sprintf("write kind: %s", [meant]),
} if {
	meant := spelling.nearest(host.object.kind, {kind | some kinds in host.target.apis; some kind, _ in kinds})
	meant != host.object.kind
} else := {
	"path": ["kind"],
	"message": sprintf("no release has kind %s in %s", [words.quote(host.object.kind), words.quote(host.object.apiVersion)]),
	"fix": "correct the apiVersion or the kind",
}
