package lib.crdpolicy.rules.storage.access_modes_test

import data.lib.crdpolicy.rules.storage.access_modes
import data.lib.crdpolicy.visit

_input := {"target": {"gates": {"ReadWriteOncePod": true}}}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := access_modes.findings with visit.nodes as {"core.PersistentVolumeClaimSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_alone if _paths({"accessModes": ["ReadWriteOncePod"]}, {}) == set()

test_combined if _paths({"accessModes": ["ReadWriteOncePod", "ReadOnlyMany"]}, {}) == {["accessModes"]}
