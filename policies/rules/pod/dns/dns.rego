# METADATA
# title: The pod's DNS settings are missing or too many
# description: |
#   `dnsPolicy: None` needs a name server. A pod takes three of those, and 32 search domains of 2048 characters in all;
#   before 1.26, six of 256.
# custom:
#   effect: rejected
#   triggers: ['core.PodSpec.dnsPolicy~^None$', core.PodDNSConfig.nameservers, core.PodDNSConfig.searches]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           dnsPolicy: None
#       +   dnsConfig: {nameservers: [192.0.2.53]}
package lib.crdpolicy.rules.pod.dns

import data.lib.crdpolicy.gates
import data.lib.crdpolicy.host
import data.lib.crdpolicy.visit

findings contains finding if {
	host.target.gates.CustomPodDNS
	some [path, pod] in visit.nodes["core.PodSpec"]
	pod.dnsPolicy == "None"
	object.get(pod, ["dnsConfig", "nameservers"], []) == []
	finding := {
		"path": array.concat(path, ["dnsPolicy"]),
		"message": "dnsPolicy None needs a name server",
		"fix": "set dnsConfig.nameservers",
	}
}

findings contains finding if {
	some [path, config] in visit.nodes["core.PodDNSConfig"]
	count(config.nameservers) > 3
	finding := {
		"path": array.concat(path, ["nameservers"]),
		"message": sprintf("the pod has %d name servers; the limit is 3", [count(config.nameservers)]),
		"fix": "remove some",
	}
}

findings contains _search_finding(array.concat(path, ["searches"]), config.searches) if {
	some [path, config] in visit.nodes["core.PodDNSConfig"]
}

_search_finding(path, searches) := {
	"path": path,
	"message": "the search list may have 32 domains and 2048 characters",
	"fix": "remove some",
} if {
	_exceeds(searches, 32, 2048)
} else := gates.refused(path, "more than 6 search domains or 256 characters", "ExpandedDNSConfig") if {
	not host.target.gates.ExpandedDNSConfig
	_exceeds(searches, 6, 256)
}

_exceeds(searches, domains, _) if count(searches) > domains

_exceeds(searches, _, characters) if count(concat(" ", searches)) > characters
