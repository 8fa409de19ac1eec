package lib.crdpolicy.rules.access.api_service_test

import data.lib.crdpolicy.rules.access.api_service
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := api_service.findings with visit.nodes as {"apiregistration.APIService": {[[], node]}}
}

test_whole if {
	_paths({"metadata": {"name": "v1.a.io"}, "spec": {"group": "a.io", "version": "v1", "service": {}, "caBundle": "YQ=="}}) == set()
}

test_other_name if _paths({"metadata": {"name": "a"}, "spec": {"group": "a.io", "version": "v1"}}) == {["metadata", "name"]}

test_local if {
	_paths({"metadata": {"name": "v1.a.io"}, "spec": {"group": "a.io", "version": "v1", "caBundle": "YQ=="}}) == {["spec", "caBundle"]}
}

test_both if {
	node := {
		"metadata": {"name": "v1.a.io"},
		"spec": {
			"group": "a.io",
			"version": "v1",
			"service": {},
			"caBundle": "YQ==",
			"insecureSkipTLSVerify": true,
		},
	}
	_paths(node) == {["spec", "insecureSkipTLSVerify"]}
}
