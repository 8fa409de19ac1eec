package lib.crdpolicy.rules.access.webhook_client_test

import data.lib.crdpolicy.rules.access.webhook_client
import data.lib.crdpolicy.visit

_input := {"target": {"title": "Kubernetes 1.20", "spans": {"admission_review_v1": {"since": "1.17"}}}}

_paths(family, node, changes) := {finding.path | some finding in found} if {
	found := webhook_client.findings with visit.nodes as {family: {[[], node]}}
		with input as object.union(_input, changes)
}

test_service if _paths("admissionregistration.WebhookClientConfig", {"service": {}}, {}) == set()

test_neither if _paths("admissionregistration.WebhookClientConfig", {}, {}) == {[]}

test_v1_early if _paths("admissionregistration.Webhook", {"admissionReviewVersions": ["v1"]}, {}) == {["admissionReviewVersions"]}

test_v1 if {
	node := {"admissionReviewVersions": ["v2", "v1"]}
	changes := {"target": {"behaviours": {"admission_review_v1": true}}}
	_paths("admissionregistration.Webhook", node, changes) == set()
}

test_twice if {
	_paths("admissionregistration.Webhook", {"admissionReviewVersions": ["v1beta1", "v1beta1"]}, {}) == {["admissionReviewVersions", 1]}
}
