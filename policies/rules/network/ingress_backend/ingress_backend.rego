# METADATA
# title: An Ingress has no backend, or an unclear one
# description: |
#   An Ingress needs rules or a default backend. A backend is either a Service, with a port by name or by number, or a
#   resource.
# custom:
#   effect: rejected
#   triggers: [networking.IngressSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: Ingress
#         metadata: {name: web}
#         spec:
#       -   defaultBackend: {service: {name: web, port: {name: http, number: 80}}}
#       +   defaultBackend: {service: {name: web, port: {name: http}}}
package lib.crdpolicy.rules.network.ingress_backend

import data.lib.crdpolicy.host
import data.lib.crdpolicy.ingresses
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, [], "the Ingress has neither rules nor a default backend", "add one of them") if {
	some [path, spec] in visit.nodes["networking.IngressSpec"]
	not shape.given(spec, "rules")
	not spec.defaultBackend
	not spec.backend
}

findings contains finding if {
	some [path, backend] in visit.nodes["networking.IngressBackend"]
	finding := shape.exactly_one(path, backend, "a backend", _kinds_of_backend)
	not ingresses.unvalidated(path)
}

findings contains shape.fault(path, ["servicePort"], "servicePort is required", "set it to the port's name or number") if {
	some [path, backend] in visit.nodes["networking.IngressBackend"]
	shape.given(backend, "serviceName")
	not shape.given(backend, "servicePort")
	not ingresses.unvalidated(path)
}

# A port alone makes it a Service's backend too.
findings contains shape.fault(path, ["servicePort"], "a backend with a resource takes no servicePort", "remove it") if {
	some [path, backend] in visit.nodes["networking.IngressBackend"]
	backend.resource
	shape.given(backend, "servicePort")
	not shape.given(backend, "serviceName")
	not ingresses.unvalidated(path)
}

findings contains shape.exactly_one(path, port, "a backend's port", ["name", "number"]) if {
	some [path, port] in visit.nodes["networking.ServiceBackendPort"]
}

_kinds_of_backend := ["serviceName", "resource"] if {
	endswith(host.object.apiVersion, "/v1beta1")
} else := ["service", "resource"]
