package lib.crdpolicy.rules.pod.hostname_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.hostname
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := hostname.findings with visit.nodes as {"core.PodSpec": {[[], value]}}
		with host.target as {"formats": {"dns-label": {"patterns": ["^[a-z]+$"], "must": "be letters"}}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_dots if {
	_findings({"hostname": "a.b"}) == {{
		"path": ["hostname"],
		"message": `hostname "a.b" is not valid`,
		"fix": "it must be letters",
	}}
		with host.object as {"kind": "Pod"}
}

test_override_on_the_host_network if _paths({"hostnameOverride": "a", "hostNetwork": true}) == {["hostnameOverride"]}

test_stateful_set if _findings({"subdomain": "a.b"}) == set() with host.object as {"kind": "StatefulSet"}

test_labels if {
	value := {"hostname": "a", "subdomain": "", "hostnameOverride": "a", "hostNetwork": false}
	_findings(value) == set() with host.object as {"kind": "Pod"}
}
