package lib.crdpolicy.rules.update.data_deleted_test

import data.lib.crdpolicy.rules.update.data_deleted

_found(asked) := [finding.message | some finding in found] if {
	found := data_deleted.findings with input as asked
}

test_a_namespace if count(_found({"object": {"apiVersion": "v1", "kind": "Namespace"}})) == 1

test_a_retained_volume if {
	volume := {"apiVersion": "v1", "kind": "PersistentVolume", "spec": {"persistentVolumeReclaimPolicy": "Retain"}}
	_found({"object": volume}) == []
}

test_another_kind if _found({"object": {"apiVersion": "v1", "kind": "ConfigMap"}}) == []
