package lib.crdpolicy.ingresses_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.ingresses

_unvalidated(api_version, name) if {
	ingresses.unvalidated(["spec", "rules", 0, "http"]) with host.object as {"apiVersion": api_version, "spec": {"rules": [{"host": name}]}}
}

test_beta_wildcard if _unvalidated("extensions/v1beta1", "*.example.com")

test_beta_host if not _unvalidated("extensions/v1beta1", "example.com")

test_stable_wildcard if not _unvalidated("networking.k8s.io/v1", "*.example.com")
