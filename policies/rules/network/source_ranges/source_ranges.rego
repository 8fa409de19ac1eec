# METADATA
# title: A load balancer's source range is no CIDR
# description: |
#   Each range needs a prefix length, in `loadBalancerSourceRanges` and in the annotation that came before it. The
#   annotation is refused on any other type of Service.
# custom:
#   effect: rejected
#   triggers:
#     - core.ServiceSpec.loadBalancerSourceRanges
#     - 'meta.ObjectMeta.annotations~/load-balancer-source-ranges$'
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#         metadata: {name: web}
#         spec:
#           type: LoadBalancer
#           ports: [{port: 80}]
#       -   loadBalancerSourceRanges: [192.0.2.7]
#       +   loadBalancerSourceRanges: [192.0.2.7/32]
package lib.crdpolicy.rules.network.source_ranges

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _not_a_range(array.concat(path, ["loadBalancerSourceRanges", i]), text) if {
	some [path, spec] in visit.nodes["core.ServiceSpec"]
	some i, text in spec.loadBalancerSourceRanges
}

findings contains _not_a_range(_annotation, text) if {
	trim_space(_annotated) != ""
	some text in split(_annotated, ",")
}

findings contains shape.fault(_annotation, [], "this annotation is only allowed on a Service of type LoadBalancer", "remove it") if {
	_annotated
	not host.object.spec.type == "LoadBalancer"
}

_annotation := ["metadata", "annotations", "service.beta.kubernetes.io/load-balancer-source-ranges"]

# The field takes precedence.
_annotated := host.object.metadata.annotations[_annotation[2]] if {
	some [_, spec] in visit.nodes["core.ServiceSpec"]
	not shape.given(spec, "loadBalancerSourceRanges")
}

_not_a_range(path, text) := shape.fault(path, [], sprintf("the source range %s is not valid", [words.quote(text)]), fix) if {
	trimmed := trim_space(text)
	not values.has_format(trimmed, host.target.formats.cidr)
	fix := sprintf("it must %s", [host.target.formats.cidr.must])
}
