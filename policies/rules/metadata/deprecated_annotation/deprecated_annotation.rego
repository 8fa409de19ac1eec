# METADATA
# title: The annotation is deprecated
# description: |
#   A field or another annotation has taken its place. Controllers may stop reading it, and nothing refuses it when they
#   do.
# custom:
#   effect: deprecated
#   triggers:
#     - 'meta.ObjectMeta.annotations~^(kubernetes\.io/(ingress\.class|enforce-)|volume\.beta\.|service\.(alpha\.)?kubernetes\.io/to)'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: Ingress
#         metadata:
#           name: web
#       -   annotations: {kubernetes.io/ingress.class: nginx}
#         spec:
#       +   ingressClassName: nginx
#           defaultBackend: {service: {name: web, port: {number: 80}}}
package lib.crdpolicy.rules.metadata.deprecated_annotation

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(["metadata"], ["annotations", entry.key], message, entry.advice) if {
	api.record
	some entry in host.target.tables.deprecated_annotations
	entry.kind == host.object.kind
	some [["metadata"], metadata] in visit.nodes["meta.ObjectMeta"]
	metadata.annotations[entry.key]
	message := sprintf("the annotation %s is deprecated since %s", [entry.key, entry.since])
}
