package lib.crdpolicy.rules.storage.data_source_test

import data.lib.crdpolicy.rules.storage.data_source
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := data_source.findings with visit.nodes as {family: {[[], node]}}
}

test_same if {
	node := {
		"dataSource": {"kind": "PersistentVolumeClaim", "name": "a"},
		"dataSourceRef": {"kind": "PersistentVolumeClaim", "name": "a"},
	}
	_paths("core.PersistentVolumeClaimSpec", node) == set()
}

test_different if {
	node := {
		"dataSource": {"kind": "PersistentVolumeClaim", "name": "a"},
		"dataSourceRef": {"apiGroup": "a.io", "kind": "Backup", "name": "a"},
	}
	_paths("core.PersistentVolumeClaimSpec", node) == {["dataSource"]}
}

test_no_name if _paths("core.PersistentVolumeClaimSpec", {"dataSource": {"kind": "PersistentVolumeClaim"}}) == {["dataSource", "name"]}

test_no_group if _paths("core.VolumeDataSourceRef", {"kind": "Backup"}) == {["apiGroup"]}

test_template_source_without_a_group if {
	node := [["template", "spec"], {"dataSource": {"kind": "A"}}]
	count(data_source.findings) == 1 with visit.nodes as {"core.PersistentVolumeClaimSpec": {node}}
}
