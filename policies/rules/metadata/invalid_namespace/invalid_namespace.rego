# METADATA
# title: The namespace is no valid name of one
# description: |
#   A namespace's name is a DNS label, so no object can be created in any other. This is often a placeholder that was
#   never filled in. The namespace of a cluster-scoped object is ignored.
# custom:
#   effect: rejected
#   triggers:
#     - 'meta.ObjectMeta.namespace~[^-a-z0-9]|^-|-$|^.{64}'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#       - metadata: {name: settings, namespace: NAMESPACE}
#       + metadata: {name: settings, namespace: shop}
package lib.crdpolicy.rules.metadata.invalid_namespace

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(["metadata"], ["namespace"], message, sprintf("it must %s", [format.must])) if {
	not api.record.namespaced == false
	some [["metadata"], metadata] in visit.nodes["meta.ObjectMeta"]
	shape.given(metadata, "namespace")
	format := host.target.formats["dns-label"]
	not values.has_format(metadata.namespace, format)
	message := sprintf("namespace %s is not valid", [words.quote(metadata.namespace)])
}
