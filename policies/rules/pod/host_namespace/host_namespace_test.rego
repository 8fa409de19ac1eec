package lib.crdpolicy.rules.pod.host_namespace_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.host_namespace
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := host_namespace.findings with visit.nodes as {
		"core.PodSpec": {[[], value]},
		"core.Sysctl": {[["sysctl"], {"name": "net.core.somaxconn"}]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_shared_processes if {
	_findings({"shareProcessNamespace": true, "hostPID": true}) == {{
		"path": ["shareProcessNamespace"],
		"message": "shareProcessNamespace cannot be used with hostPID",
		"fix": "remove one of the two",
	}}
}

test_user_namespace if _paths({"hostUsers": false, "hostNetwork": true}) == {["hostNetwork"]}

test_network_sysctl if {
	_paths({"hostNetwork": true}) == {["sysctl", "name"]}
		with host.target as {"behaviours": {"host_sysctls_refused": true}}
}

test_other_namespace if {
	_findings({"hostIPC": true, "hostUsers": true}) == set()
		with host.target as {"behaviours": {"host_sysctls_refused": true}}
}
