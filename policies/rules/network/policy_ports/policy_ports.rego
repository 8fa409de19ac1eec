# METADATA
# title: A NetworkPolicy's port range or types are not valid
# description: |
#   `endPort` ends a range that starts at a numeric `port`. `policyTypes` has at most two entries.
# custom:
#   effect: rejected
#   triggers:
#     - networking.NetworkPolicyPort.endPort
#     - 'networking.NetworkPolicySpec.policyTypes~,.*,'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: networking.k8s.io/v1
#         kind: NetworkPolicy
#         metadata: {name: web}
#         spec:
#       -   ingress: [{ports: [{port: 9000, endPort: 8000}]}]
#       +   ingress: [{ports: [{port: 8000, endPort: 9000}]}]
package lib.crdpolicy.rules.network.policy_ports

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["endPort"], "endPort needs a port number that is not above it", "start the range in port") if {
	some [path, range] in visit.nodes["networking.NetworkPolicyPort"]
	range.endPort
	not _ascends(range)
}

findings contains shape.fault(path, ["policyTypes", 2], "policyTypes has more than two entries", "list each type once") if {
	some [path, spec] in visit.nodes["networking.NetworkPolicySpec"]
	spec.policyTypes[2]
}

_ascends(range) if {
	is_number(range.port)
	range.port <= range.endPort
}
