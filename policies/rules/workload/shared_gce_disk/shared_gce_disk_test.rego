package lib.crdpolicy.rules.workload.shared_gce_disk_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.workload.shared_gce_disk
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := shared_gce_disk.findings with visit.nodes as {"core.GCEPersistentDiskVolumeSource": {[[], {}]}}
		with host.object as value
		with host.target as {"behaviours": {"replicated_gce_disks_read_only": true}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_two_replicas if {
	_findings({"kind": "Deployment", "spec": {"replicas": 2}}) == {{
		"path": ["readOnly"],
		"message": "a gcePersistentDisk that several pods use must be read-only",
		"fix": "set readOnly: true, or give each pod a claim with a StatefulSet",
	}}
}

test_daemon_set if _paths({"kind": "DaemonSet"}) == {["readOnly"]}

test_one_replica if _findings({"kind": "Deployment", "spec": {"replicas": 1}}) == set()
