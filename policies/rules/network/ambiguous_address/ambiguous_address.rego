# METADATA
# title: An address can be read in two ways
# description: |
#   Programs disagree on whether `010` in an IPv4 address is ten or eight, and on whether `10.0.0.1/8` is an address or
#   a range. Newer releases refuse both, and IPv4 addresses written as IPv6.
# custom:
#   effect: rejected
#   triggers:
#     - core.ServiceSpec.externalIPs
#     - core.ServiceSpec.loadBalancerSourceRanges
#     - core.EndpointAddress
#     - networking.IPBlock
#   example:
#     target: k8s-1.36
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: NetworkPolicy
#         metadata: {name: web}
#         spec:
#       -   ingress: [{from: [{ipBlock: {cidr: 10.1.2.3/8}}]}]
#       +   ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]
package lib.crdpolicy.rules.network.ambiguous_address

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains object.union(finding, words.span(host.target.spans.lenient_addresses)) if {
	not host.target.behaviours.lenient_addresses
	some family, keys in {
		"core.ServiceSpec": ["externalIPs", "loadBalancerSourceRanges"],
		"core.EndpointAddress": ["ip"],
		"networking.IPBlock": ["cidr", "except"],
	}
	some [path, node] in visit.nodes[family]
	some key in keys
	walk(node[key], [steps, text])
	[fault, fix] := _ambiguity(trim_space(text))
	finding := shape.fault(path, array.concat([key], steps), sprintf("%s refuses %s: %s", [host.target.title, text, fault]), fix)
}

_ambiguity(text) := ["a number in it has a leading zero", "remove the zero"] if {
	regex.match(`^(\d+\.){0,3}0\d+(\.|/|$)`, text)
} else := ["it is an IPv4 address written as IPv6", "write it as IPv4"] if {
	regex.match(`^(?i)::ffff:[\d.]+(/|$)`, text)
} else := ["it has bits set beyond its prefix", sprintf("write %s, or give a single address the full length", [range])] if {
	regex.match(`^[\d.]+/\d+$`, text)
	some range in net.cidr_merge([text])
	range != text
}
