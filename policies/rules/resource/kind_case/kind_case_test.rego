package lib.crdpolicy.rules.resource.kind_case_test

import data.lib.crdpolicy.rules.resource.kind_case

test_both_spellings_are_shown if {
	some finding in kind_case.findings with input as {"object": {"kind": "IpPool"}, "facts": {"kind_meant": "IPPool"}}
	finding.message == `the CRD spells the kind "IPPool", not "IpPool"`
}
