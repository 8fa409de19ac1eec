package lib.crdpolicy.rules.helm.crds_not_upgraded_test

import data.lib.crdpolicy.rules.helm.crds_not_upgraded

_found(asked) := [finding.message | some finding in found] if {
	found := crds_not_upgraded.findings with input as asked
}

test_a_new_crd if count(_found({"facts": {"delivery": {"upgrade": true, "install_only": true}}})) == 1

test_a_first_install if _found({"facts": {"delivery": {"upgrade": false, "install_only": true}}}) == []

test_its_resource if contains(_found({"facts": {"crd_not_installed": "crds/a.yaml"}})[0], "crds/a.yaml")
