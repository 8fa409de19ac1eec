package lib.crdpolicy.rules.openshift.unbundled_crd_test

import data.lib.crdpolicy.rules.openshift.unbundled_crd

_found(asked) := [finding.message | some finding in found] if {
	found := unbundled_crd.findings with input as asked
}

_csv := {"spec": {"customresourcedefinitions": {"owned": [{"name": "a.b", "kind": "A", "version": "v1"}]}}}

test_missing if contains(_found({"object": _csv, "facts": {"unbundled": [{"index": 0, "alone": false}]}})[0], "a.b")

test_there if _found({"object": _csv, "facts": {}}) == []
