package lib.crdpolicy.rules.gitops.no_namespace_test

import data.lib.crdpolicy.rules.gitops.no_namespace

_found(asked) := [finding.message | some finding in found] if {
	found := no_namespace.findings with input as asked
}

test_without if count(_found({"facts": {"delivery": {"homeless": true, "owner": "Kustomization a/b"}}})) == 1

test_with if _found({"facts": {"delivery": {"homeless": false, "owner": "Kustomization a/b"}}}) == []
