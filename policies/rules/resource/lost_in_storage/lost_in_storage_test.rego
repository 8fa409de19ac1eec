package lib.crdpolicy.rules.resource.lost_in_storage_test

import data.lib.crdpolicy.rules.resource.lost_in_storage

test_the_storage_version_is_named if {
	some finding in lost_in_storage.findings with input as {"facts": {"lost_in_storage": [{"path": ["spec", "depth"], "storage": "v1"}]}}
	finding.message == "the resource is stored as v1, which does not declare depth, so the server drops it"
}
