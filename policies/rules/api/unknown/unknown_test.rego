package lib.crdpolicy.rules.api.unknown_test

import data.lib.crdpolicy.rules.api.unknown

_served := {"state": "served"}

_apis := {"v1": {"Pod": _served}, "apps/v1": {"Deployment": _served}, "storage.k8s.io/v1": {"StorageClass": _served}}

_fixes(version, kind) := {finding.fix | some finding in found} if {
	found := unknown.findings with input as {"object": {"apiVersion": version, "kind": kind}, "target": {"apis": _apis}}
}

test_a_misspelt_kind if _fixes("apps/v1", "deployment") == {"write kind: Deployment"}

test_a_misspelt_version if _fixes("apps/v11", "Deployment") == {"use apps/v1"}

test_a_group_that_no_crd_could_have if _fixes("app/v1", "Deployment") == {"use apps/v1"}

test_a_misspelt_group if _fixes("storge.k8s.io/v1", "StorageClass") == {"use storage.k8s.io/v1"}

test_a_made_up_kind if _fixes("v1", "Widget") == {"correct the apiVersion or the kind"}

test_a_custom_resource_may_share_a_kind if _fixes("example.io/v1", "Deployment") == set()

test_a_known_api if _fixes("v1", "Pod") == set()
