package lib.crdpolicy.rules.storage.volume_source_test

import data.lib.crdpolicy.rules.storage.volume_source
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := volume_source.findings with visit.nodes as {family: {[[], node]}}
}

test_one if _paths("core.PersistentVolumeSpec", {"capacity": {}, "nfs": {}}) == set()

test_none if _paths("core.PersistentVolumeSpec", {"capacity": {}}) == {[]}

test_two if _paths("core.PersistentVolumeSpec", {"csi": {}, "nfs": {}}) == {["nfs"]}

test_local if _paths("core.PersistentVolumeSpec", {"local": {}}) == {["nodeAffinity"]}

test_attributes_class if {
	_paths("core.PersistentVolumeSpec", {"nfs": {}, "volumeAttributesClassName": "a"}) == {["volumeAttributesClassName"]}
		with input.target.gates.VolumeAttributesClass as true
}

test_attributes_class_is_not_validated_without_its_gate if {
	_paths("core.PersistentVolumeSpec", {"nfs": {}, "volumeAttributesClassName": "a"}) == set()
}

test_recycled_root if {
	node := {"hostPath": {"path": "/"}, "persistentVolumeReclaimPolicy": "Recycle"}
	_paths("core.PersistentVolumeSpec", node) == {["persistentVolumeReclaimPolicy"]}
}

test_chap if _paths("core.ISCSIPersistentVolumeSource", {"chapAuthSession": true}) == {["secretRef"]}
