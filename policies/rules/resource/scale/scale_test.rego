package lib.crdpolicy.rules.resource.scale_test

import data.lib.crdpolicy.rules.resource.scale

_findings(facts) := found if {
	found := scale.findings with input as {"facts": {"scale_faults": facts}}
}

test_replicas if {
	some finding in _findings([{"path": ["spec", "size"], "role": "specReplicasPath"}])
	finding.message == "the CRD's specReplicasPath leads to size, which must give an integer from 0 to 2147483647"
}

test_a_selector if {
	some finding in _findings([{"path": ["status", "pods"], "role": "labelSelectorPath"}])
	endswith(finding.message, "must give a string")
}
