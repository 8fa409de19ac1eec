# METADATA
# title: The server cannot call this webhook
# description: |
#   A webhook has either a URL or a Service. `admissionReviewVersions` must list, once, a version that the server
#   speaks; 1.16 speaks only `v1beta1`.
# custom:
#   effect: rejected
#   triggers: [admissionregistration.Webhook]
#   example:
#     target: k8s-1.16
#     diff: |2
#         apiVersion: admissionregistration.k8s.io/v1
#         kind: ValidatingWebhookConfiguration
#         metadata: {name: check}
#         webhooks:
#         - name: check.example.com
#           sideEffects: None
#           clientConfig: {service: {name: check, namespace: shop}}
#       -   admissionReviewVersions: [v1]
#       +   admissionReviewVersions: [v1, v1beta1]
package lib.crdpolicy.rules.access.webhook_client

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.exactly_one(path, client, "clientConfig", ["url", "service"]) if {
	some [path, client] in visit.nodes["admissionregistration.WebhookClientConfig"]
}

findings contains object.union(shape.fault(path, ["admissionReviewVersions"], message, fix), _arrival(versions)) if {
	some [path, webhook] in visit.nodes["admissionregistration.Webhook"]
	versions := {version | some version in webhook.admissionReviewVersions}
	versions != set()
	versions & _spoken == set()
	message := sprintf("%s sends reviews only as %s", [host.target.title, words.either(_spoken)])
	fix := sprintf("add %s, and handle it in the webhook", [min(_spoken)])
}

findings contains shape.fault(path, ["admissionReviewVersions", i], "this version is already listed", "remove it") if {
	some [path, webhook] in visit.nodes["admissionregistration.Webhook"]
	some i in shape.repeats(webhook.admissionReviewVersions)
}

_spoken := {"v1", "v1beta1"} if {
	host.target.behaviours.admission_review_v1
} else := {"v1beta1"}

_arrival(versions) := words.span(host.target.spans.admission_review_v1) if {
	"v1" in versions
} else := {}
