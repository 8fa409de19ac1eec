# METADATA
# title: The Route's fields contradict each other
# description: |
#   The router cannot read the traffic that it passes through, so such a Route has no path, certificate or headers. A wildcard
#   needs a host, and a Route has at most four backends.
# custom:
#   effect: rejected
#   triggers: [openshift-route.RouteSpec]
#   example:
#     target: openshift-4.22
#     diff: |2
#         apiVersion: route.openshift.io/v1
#         kind: Route
#         metadata: {name: shop}
#         spec:
#       -   path: /cart
#           to: {kind: Service, name: shop}
#           tls: {termination: passthrough}
package lib.crdpolicy.rules.openshift.route

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, steps, message, "remove it, or change tls.termination") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	termination := _termination(route.tls)
	some steps in _not_with[termination]
	not object.get(route, steps, "") in {"", []}
	message := sprintf("a Route with %s termination takes no %s", [termination, concat(".", steps)])
}

findings contains shape.fault(path, ["tls", key], message, "use Redirect or None") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	_termination(route.tls) == "passthrough"
	key := "insecureEdgeTerminationPolicy"
	route.tls[key] == "Allow"
	message := "a Route with passthrough termination cannot allow plain HTTP"
}

findings contains shape.fault(path, ["tls", "termination"], message, "set it to reencrypt") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	shape.given(route.tls, "destinationCACertificate")
	not shape.given(route.tls, "termination")
	message := "termination has no default beside a destinationCACertificate"
}

findings contains shape.fault(path, ["tls", "externalCertificate"], message, "keep one of them") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	shape.given(route.tls.externalCertificate, "name")
	shape.given(route.tls, "certificate")
	message := "a Route cannot have certificate and externalCertificate together"
}

findings contains shape.fault(path, ["wildcardPolicy"], "a wildcard Route needs a host", "set spec.host") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	route.wildcardPolicy == "Subdomain"
	not shape.given(route, "host")
}

findings contains shape.fault(path, steps, message, "remove some") if {
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	some steps, most in _most
	items := count(object.get(route, steps, []))
	items > most
	message := sprintf("%s has %d items; the limit is %d", [concat(".", steps), items, most])
}

findings contains shape.fault(path, ["host"], "a part of the host has more than 63 characters", "shorten it") if {
	not regex.match(`[^.]{64}`, _old_host)
	not host.object.metadata.annotations["route.openshift.io/allow-non-dns-compliant-host"] == "true"
	host.target.behaviours.route_host_labels
	some [path, route] in visit.nodes["openshift-route.RouteSpec"]
	regex.match(`[^.]{64}`, route.host)
}

findings contains shape.fault(path, ["name"], message, "remove it") if {
	some [path, header] in visit.nodes["openshift-route.RouteHTTPHeader"]
	lower(header.name) in {"cookie", "proxy", "set-cookie", "strict-transport-security"}
	message := sprintf("a Route cannot change the header %s", [header.name])
}

findings contains shape.fault(path, ["action"], "set is needed with the type Set, and only with it", "add or remove set") if {
	some [path, header] in visit.nodes["openshift-route.RouteHTTPHeader"]
	[header.action.type, "set" in object.keys(header.action)] in {["Set", false], ["Delete", true]}
}

default _old_host := ""

_old_host := host.old.spec.host

_termination(tls) := lower(tls.termination) if {
	shape.given(tls, "termination")
} else := "edge" if {
	not shape.given(tls, "destinationCACertificate")
}

_not_with := {
	"edge": [["tls", "destinationCACertificate"]],
	"passthrough": [
		["path"], ["tls", "certificate"], ["tls", "key"], ["tls", "caCertificate"], ["tls", "destinationCACertificate"],
		["tls", "externalCertificate", "name"], ["httpHeaders", "actions", "request"], ["httpHeaders", "actions", "response"],
	],
}

_most := {["alternateBackends"]: 3, ["httpHeaders", "actions", "request"]: 20, ["httpHeaders", "actions", "response"]: 20}
