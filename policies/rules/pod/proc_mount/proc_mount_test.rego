package lib.crdpolicy.rules.pod.proc_mount_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.proc_mount
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := proc_mount.findings with visit.nodes as {"core.PodSpec": {[[], value]}, "core.SecurityContext": {[[], {"procMount": "Unmasked"}]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_host_users if {
	_findings({}) == {{
		"path": ["procMount"],
		"message": "procMount Unmasked needs a user namespace",
		"fix": "set hostUsers: false on the pod",
	}}
		with host.target as {"gates": {"ProcMountType": true}, "behaviours": {"unmasked_proc_needs_user_namespace": true}}
}

test_gate_off if _paths({"hostUsers": false}) == {["procMount"]} with host.target as {"title": "Kubernetes 1.32"}

test_user_namespace if {
	_findings({"hostUsers": false}) == set()
		with host.target as {"gates": {"ProcMountType": true}, "behaviours": {"unmasked_proc_needs_user_namespace": true}}
}
