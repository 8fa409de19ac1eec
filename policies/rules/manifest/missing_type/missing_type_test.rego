package lib.crdpolicy.rules.manifest.missing_type_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.missing_type

test_absent if {
	missing_type.findings == {{"path": ["kind"], "message": "kind is not set", "fix": "set kind"}}
		with host.object as {"apiVersion": "v1"}
}

test_misspelt if {
	some finding in missing_type.findings with host.object as {"apiversion": "v1", "kind": "Pod"}
	finding.fix == "rename apiversion to apiVersion"
}

test_present if missing_type.findings == set() with host.object as {"apiVersion": "v1", "kind": "Pod"}
