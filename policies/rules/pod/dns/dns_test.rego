package lib.crdpolicy.rules.pod.dns_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.dns
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := dns.findings with visit.nodes as {"core.PodSpec": {[[], value]}, "core.PodDNSConfig": {[["dnsConfig"], value.dnsConfig]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_no_name_server if {
	_findings({"dnsPolicy": "None", "dnsConfig": {}}) == {{
		"path": ["dnsPolicy"],
		"message": "dnsPolicy None needs a name server",
		"fix": "set dnsConfig.nameservers",
	}}
		with host.target as {"gates": {"CustomPodDNS": true}}
}

test_four_name_servers if _paths({"dnsConfig": {"nameservers": ["a", "b", "c", "d"]}}) == {["dnsConfig", "nameservers"]}

test_seven_searches if {
	_paths({"dnsConfig": {"searches": ["a", "b", "c", "d", "e", "f", "g"]}}) == {["dnsConfig", "searches"]}
		with host.target as {"title": "Kubernetes 1.25"}
}

test_expanded_searches if {
	_findings({"dnsConfig": {"searches": ["a", "b", "c", "d", "e", "f", "g"]}}) == set()
		with host.target as {"gates": {"ExpandedDNSConfig": true}}
}
