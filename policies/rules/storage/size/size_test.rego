package lib.crdpolicy.rules.storage.size_test

import data.lib.crdpolicy.rules.storage.size
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := size.findings with visit.nodes as {family: {[[], node]}}
}

test_request if _paths("core.PersistentVolumeClaimSpec", {"resources": {"requests": {"storage": "1Gi"}}}) == set()

test_limit_only if {
	_paths("core.PersistentVolumeClaimSpec", {"resources": {"limits": {"storage": "1Gi"}}}) == {["resources", "requests", "storage"]}
}

test_zero if _paths("core.PersistentVolumeSpec", {"capacity": {"storage": 0}}) == {["capacity", "storage"]}

test_more_than_storage if _paths("core.PersistentVolumeSpec", {"capacity": {"storage": 1, "cpu": 1}}) == {["capacity", "cpu"]}
