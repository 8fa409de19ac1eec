# METADATA
# title: Endpoints by domain name are deprecated
# description: |
#   No part of Kubernetes routes to the addresses of an EndpointSlice of type `FQDN`.
# custom:
#   effect: deprecated
#   triggers:
#     - 'discovery.EndpointSlice.addressType~^FQDN$'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: discovery.k8s.io/v1
#         kind: EndpointSlice
#         metadata: {name: db}
#       - addressType: FQDN
#       - endpoints: [{addresses: [db.example.com]}]
#       + addressType: IPv4
#       + endpoints: [{addresses: [192.0.2.7]}]
package lib.crdpolicy.rules.network.deprecated_address_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["addressType"], "FQDN endpoints are deprecated", "use IP addresses, or an ExternalName Service") if {
	host.target.behaviours.fqdn_endpoints_deprecated
	some [path, slice] in visit.nodes["discovery.EndpointSlice"]
	slice.addressType == "FQDN"
}
