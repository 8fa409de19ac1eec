# METADATA
# title: A Service's addresses and IP families disagree
# description: |
#   `clusterIPs` starts with `clusterIP`, and `None` stands alone in it. `ipFamilies` names each family once, and only
#   one with `SingleStack`.
# custom:
#   effect: rejected
#   triggers: [core.ServiceSpec.clusterIPs, core.ServiceSpec.ipFamilies]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#           ports: [{port: 80}]
#           ipFamilies: [IPv4, IPv6]
#       -   ipFamilyPolicy: SingleStack
#       +   ipFamilyPolicy: PreferDualStack
package lib.crdpolicy.rules.network.ip_families

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault(path, ["clusterIPs", 0], "the first of clusterIPs must be the clusterIP", "set clusterIP to it") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.clusterIPs[0] != object.get(spec, "clusterIP", "")
}

findings contains shape.fault(path, ["clusterIPs", 1], "None must be the only one of clusterIPs", "remove the others") if {
	host.target.gates.IPv6DualStack
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.clusterIPs[0] == "None"
	spec.clusterIPs[1]
}

findings contains shape.fault(path, ["ipFamilies", i], "this family is already listed", "remove it") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	some i in shape.repeats(spec.ipFamilies)
}

findings contains shape.fault(path, ["ipFamilyPolicy"], "SingleStack allows one IP family", "use PreferDualStack or RequireDualStack") if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	spec.ipFamilyPolicy == "SingleStack"
	spec.ipFamilies[0] != spec.ipFamilies[1]
}
