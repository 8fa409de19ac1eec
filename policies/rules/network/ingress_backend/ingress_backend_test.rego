package lib.crdpolicy.rules.network.ingress_backend_test

import data.lib.crdpolicy.rules.network.ingress_backend
import data.lib.crdpolicy.visit

_input := {}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := ingress_backend.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_empty_spec if _paths("networking.IngressSpec", {"rules": []}, {}) == {[]}

test_service if _paths("networking.IngressBackend", {"service": {}}, {}) == set()

test_empty_backend if _paths("networking.IngressBackend", {}, {}) == {[]}

test_old_form if {
	_paths("networking.IngressBackend", {"serviceName": "a"}, {"object": {"apiVersion": "extensions/v1beta1"}}) == {["servicePort"]}
}

test_resource_and_port if {
	old := {"object": {"apiVersion": "extensions/v1beta1"}}
	_paths("networking.IngressBackend", {"resource": {}, "servicePort": 80}, old) == {["servicePort"]}
	_paths("networking.IngressBackend", {"resource": {}}, old) == set()
}

test_name_and_number if _paths("networking.ServiceBackendPort", {"name": "a", "number": 80}, {}) == {["number"]}
