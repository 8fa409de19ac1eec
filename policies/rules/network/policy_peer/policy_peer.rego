# METADATA
# title: A NetworkPolicy's peer is empty or contradicts itself
# description: |
#   A peer is an `ipBlock`, or selects pods and namespaces; before 1.11 only one of the two. Each exception of an
#   `ipBlock` lies within its `cidr`.
# custom:
#   effect: rejected
#   triggers: [networking.NetworkPolicyPeer]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: NetworkPolicy
#         metadata: {name: web}
#         spec:
#       -   egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [192.168.0.0/16]}}]}]
#       +   egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.96.0.0/16]}}]}]
package lib.crdpolicy.rules.network.policy_peer

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.exactly_one(path, peer, "a peer", ["podSelector", "namespaceSelector", "ipBlock"]) if {
	some [path, peer] in visit.nodes["networking.NetworkPolicyPeer"]
	not _only_selectors(peer)
}

findings contains object.union(finding, words.span(span)) if {
	not host.target.behaviours.peers_with_both_selectors
	some [path, peer] in visit.nodes["networking.NetworkPolicyPeer"]
	_only_selectors(peer)
	span := host.target.spans.peers_with_both_selectors
	message := sprintf("a peer can have podSelector and namespaceSelector together only from %s", [span.since])
	finding := shape.fault(path, ["namespaceSelector"], message, "keep one of them; as two peers they would admit more")
}

findings contains shape.fault(path, ["except", i], message, "except a smaller range inside it, or remove this one") if {
	some [path, block] in visit.nodes["networking.IPBlock"]
	some i, exception in block.except
	_outside(block.cidr, exception)
	message := sprintf("the exception %s is not a part of %s", [exception, block.cidr])
}

_only_selectors(peer) if object.keys(peer) == {"podSelector", "namespaceSelector"}

_outside(cidr, exception) if {
	net.cidr_is_valid(exception)
	net.cidr_contains(cidr, split(exception, "/")[0]) == false
}

_outside(cidr, exception) if {
	host.target.behaviours.strict_cidr_exceptions
	to_number(split(exception, "/")[1]) <= to_number(split(cidr, "/")[1])
}
