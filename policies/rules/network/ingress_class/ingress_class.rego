# METADATA
# title: An Ingress's class is given twice, or its parameters are unclear
# description: |
#   A new Ingress cannot name one class in `ingressClassName` and another in the annotation; older releases refuse even
#   the same one. An IngressClass's parameters have a namespace exactly when their scope is `Namespace`.
# custom:
#   effect: rejected
#   triggers:
#     - 'meta.ObjectMeta.annotations~^kubernetes\.io/ingress\.class$'
#     - networking.IngressClassSpec.parameters
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: Ingress
#         metadata:
#           name: web
#       -   annotations: {kubernetes.io/ingress.class: traefik}
#         spec:
#           ingressClassName: nginx
#           defaultBackend: {service: {name: web, port: {number: 80}}}
package lib.crdpolicy.rules.network.ingress_class

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union(finding, _explanation(spec.ingressClassName == annotated)) if {
	host.operation != "existing"
	some [_, spec] in visit.nodes["networking.IngressSpec"]
	annotated := host.object.metadata.annotations["kubernetes.io/ingress.class"]
	finding := {"path": ["metadata", "annotations", "kubernetes.io/ingress.class"], "fix": "remove the annotation"}
}

findings contains shape.fault(path, ["parameters", "namespace"], message, "set both scope: Namespace and namespace, or neither") if {
	host.target.gates.IngressClassNamespacedParams
	some [path, spec] in visit.nodes["networking.IngressClassSpec"]
	scope := object.get(spec.parameters, "scope", "Cluster")
	message := _scope_faults[[scope, "namespace" in object.keys(spec.parameters)]]
}

# The argument says whether the two agree.
_explanation(false) := {"message": "the annotation and ingressClassName name different classes"}

_explanation(true) := object.union(words.span(span), {"message": message}) if {
	not host.target.behaviours.ingress_class_may_repeat
	span := host.target.spans.ingress_class_may_repeat
	message := sprintf("%s refuses the annotation beside ingressClassName; the same class may be in both from %s", [
		host.target.title,
		span.since,
	])
}

_scope_faults := {
	["Namespace", false]: "parameters of scope Namespace need a namespace",
	["Cluster", true]: "parameters of scope Cluster cannot have a namespace",
}
