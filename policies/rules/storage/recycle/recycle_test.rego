package lib.crdpolicy.rules.storage.recycle_test

import data.lib.crdpolicy.rules.storage.recycle
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := recycle.findings with visit.nodes as {"core.PersistentVolumeSpec": {[[], node]}}
}

test_recycle if _paths({"persistentVolumeReclaimPolicy": "Recycle"}) == {["persistentVolumeReclaimPolicy"]}

test_retain if _paths({"persistentVolumeReclaimPolicy": "Retain"}) == set()
