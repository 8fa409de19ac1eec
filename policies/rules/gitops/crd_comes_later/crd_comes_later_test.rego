package lib.crdpolicy.rules.gitops.crd_comes_later_test

import data.lib.crdpolicy.rules.gitops.crd_comes_later

_found(asked) := [finding.message | some finding in found] if {
	found := crd_comes_later.findings with input as asked
}

test_later if contains(_found({"facts": {"crd_comes_later": "HelmRelease a/b"}})[0], "HelmRelease a/b")

test_in_time if _found({"facts": {}}) == []
