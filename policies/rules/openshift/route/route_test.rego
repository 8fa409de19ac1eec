package lib.crdpolicy.rules.openshift.route_test

import data.lib.crdpolicy.rules.openshift.route
import data.lib.crdpolicy.visit

_paths(value) := {finding.path | some finding in found} if {
	found := route.findings with visit.nodes as {"openshift-route.RouteSpec": {[[], value]}}
}

test_passthrough if {
	tls := {"termination": "Passthrough", "key": "k", "insecureEdgeTerminationPolicy": "Allow"}
	_paths({"path": "/a", "tls": tls}) == {["path"], ["tls", "key"], ["tls", "insecureEdgeTerminationPolicy"]}
}

test_edge_is_the_default if _paths({"path": "/a", "tls": {"key": "k", "insecureEdgeTerminationPolicy": "Allow"}}) == set()

test_no_default if _paths({"tls": {"destinationCACertificate": "c"}}) == {["tls", "termination"]}

test_wildcard if _paths({"wildcardPolicy": "Subdomain"}) == {["wildcardPolicy"]}

test_backends if _paths({"alternateBackends": [{}, {}, {}, {}]}) == {["alternateBackends"]}
