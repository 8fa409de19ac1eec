package lib.crdpolicy.rules.storage.ignored_data_source_test

import data.lib.crdpolicy.rules.storage.ignored_data_source
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "gates": {"VolumePVCDataSource": true}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := ignored_data_source.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_claim if _paths("core.PersistentVolumeClaimSpec", {"dataSource": {"kind": "PersistentVolumeClaim", "name": "a"}}, {}) == set()

test_none if _paths("core.PersistentVolumeClaimSpec", {}, {}) == set()

test_other_kind if {
	node := {"dataSource": {"apiGroup": "a.io", "kind": "Backup", "name": "a"}}
	_paths("core.PersistentVolumeClaimSpec", node, {}) == {["dataSource"]}
}

test_other_kind_by_reference if {
	node := {
		"dataSource": {"apiGroup": "a.io", "kind": "Backup", "name": "a"},
		"dataSourceRef": {"apiGroup": "a.io", "kind": "Backup", "name": "a"},
	}
	_paths("core.PersistentVolumeClaimSpec", node, {}) == set()
}

test_snapshot_before_its_gate if {
	node := {"dataSource": {"apiGroup": "snapshot.storage.k8s.io", "kind": "VolumeSnapshot", "name": "a"}}
	_paths("core.PersistentVolumeClaimSpec", node, {}) == {["dataSource"]}
}

test_namespace if _paths("core.VolumeDataSourceRef", {"namespace": "a"}, {}) == {[]}
