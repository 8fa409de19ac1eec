# METADATA
# title: A finalizer is not allowed
# description: |
#   On most built-in kinds a finalizer needs a domain, unless it is one of Kubernetes' own. `orphan` and
#   `foregroundDeletion` contradict each other.
# custom:
#   effect: rejected
#   triggers: [meta.ObjectMeta.finalizers, core.NamespaceSpec.finalizers]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata:
#           name: settings
#       -   finalizers: [cleanup]
#       +   finalizers: [example.com/cleanup]
package lib.crdpolicy.rules.metadata.finalizer

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["finalizers", i], message, "give it a domain, as in example.com/cleanup") if {
	_strict
	some family in ["meta.ObjectMeta", "core.NamespaceSpec"]
	some [path, node] in visit.nodes[family]
	count(path) == 1
	some i, name in node.finalizers
	not contains(name, "/")
	not name in {"kubernetes", "orphan", "foregroundDeletion"}
	message := sprintf("the finalizer %s has no domain", [words.quote(name)])
}

findings contains shape.fault(path, ["finalizers"], "orphan and foregroundDeletion cannot both be set", "keep one of them") if {
	some [path, metadata] in visit.nodes["meta.ObjectMeta"]
	"orphan" in metadata.finalizers
	"foregroundDeletion" in metadata.finalizers
}

_strict if {
	api.record
	some entry in host.target.tables.strict_finalizers
	entry.group == api.group(host.object.apiVersion)
	object.get(entry, "kind", host.object.kind) == host.object.kind
}
