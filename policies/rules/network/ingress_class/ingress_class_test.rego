package lib.crdpolicy.rules.network.ingress_class_test

import data.lib.crdpolicy.rules.network.ingress_class
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "spans": {"ingress_class_may_repeat": {"since": "1.28"}}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := ingress_class.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_field_alone if _paths("networking.IngressSpec", {"ingressClassName": "a"}, {}) == set()

test_annotation_alone if {
	_paths("networking.IngressSpec", {}, {"object": {"metadata": {"annotations": {"kubernetes.io/ingress.class": "a"}}}}) == set()
}

test_same if {
	node := {"ingressClassName": "a"}
	changes := {"object": {"metadata": {"annotations": {"kubernetes.io/ingress.class": "a"}}}}
	_paths("networking.IngressSpec", node, changes) == {["metadata", "annotations", "kubernetes.io/ingress.class"]}
}

test_same_later if {
	node := {"ingressClassName": "a"}
	changes := {
		"object": {"metadata": {"annotations": {"kubernetes.io/ingress.class": "a"}}},
		"target": {"behaviours": {"ingress_class_may_repeat": true}},
	}
	_paths("networking.IngressSpec", node, changes) == set()
}

test_different if {
	node := {"ingressClassName": "a"}
	changes := {
		"object": {"metadata": {"annotations": {"kubernetes.io/ingress.class": "b"}}},
		"target": {"behaviours": {"ingress_class_may_repeat": true}},
	}
	_paths("networking.IngressSpec", node, changes) == {["metadata", "annotations", "kubernetes.io/ingress.class"]}
}

test_no_namespace if {
	node := {"parameters": {"scope": "Namespace"}}
	changes := {"target": {"gates": {"IngressClassNamespacedParams": true}}}
	_paths("networking.IngressClassSpec", node, changes) == {["parameters", "namespace"]}
}
