# METADATA
# title: An address cannot be an endpoint
# description: |
#   Endpoints and a Service's external IPs must be reachable from other nodes, so they are not loopback, link-local or
#   unspecified. A subset needs an address, and a slice's addresses are all of its `addressType`.
# custom:
#   effect: rejected
#   triggers: [core.ServiceSpec.externalIPs, core.EndpointSubset, discovery.Endpoint]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Endpoints
#         metadata: {name: db}
#         subsets:
#       - - {addresses: [{ip: 127.0.0.1}], ports: [{port: 5432}]}
#       + - {addresses: [{ip: 192.0.2.7}], ports: [{port: 5432}]}
package lib.crdpolicy.rules.network.endpoint_address

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _unreachable(array.concat(path, ["externalIPs", i]), ip) if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	some i, ip in spec.externalIPs
}

findings contains _unreachable(array.concat(path, ["ip"]), address.ip) if {
	some [path, address] in visit.nodes["core.EndpointAddress"]
}

findings contains _unreachable(path, address) if {
	some [path, type, address] in _in_slices
	type != "FQDN"
}

findings contains shape.fault(path, [], sprintf("%s is no %s address", [words.quote(address), type]), "change it, or addressType") if {
	some [path, type, address] in _in_slices
	pattern := _address_patterns[type]
	not regex.match(pattern, address)
}

findings contains shape.fault(path, [], sprintf("%s is not in its canonical form", [address]), fix) if {
	host.target.behaviours.canonical_endpoint_addresses
	some [path, "IPv6", address] in _in_slices
	regex.match(`[A-F]|(^|:)0([0-9a-f]|::)|::0|^([^:]+:)*0:0(:[^:]+)*$`, address)
	fix := "write it in lower case, with no leading zeros, and :: for the longest run of zeros"
}

findings contains shape.fault(path, [], "the subset has no address", "add addresses or notReadyAddresses, or remove the subset") if {
	some [path, subset] in visit.nodes["core.EndpointSubset"]
	not shape.given(subset, "addresses")
	not shape.given(subset, "notReadyAddresses")
}

_address_patterns := {
	"IPv4": `^(0*(25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$`,
	"IPv6": `^[0-9a-fA-F:.]*:[0-9a-fA-F:.]*$`,
	"FQDN": `^[-a-z0-9]+(\.[-a-z0-9]+)+\.?$`,
}

_in_slices := [[["endpoints", i, "addresses", j], slice.addressType, address] |
	some [_, slice] in visit.nodes["discovery.EndpointSlice"]
	some i, endpoint in slice.endpoints
	some j, address in endpoint.addresses
]

_unreachable(path, ip) := shape.fault(path, [], sprintf("%s is %s", [ip, what]), "use an address that other nodes can reach") if {
	some what, ranges in {
		"unspecified": ["0.0.0.0/32", "::/128"],
		"a loopback address": ["127.0.0.0/8", "::1/128"],
		"a link-local address": ["169.254.0.0/16", "224.0.0.0/24", "fe80::/10", "ff02::/16"],
	}
	some range in ranges
	net.cidr_contains(range, ip)
}
