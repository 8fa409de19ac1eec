# METADATA
# title: The conversion webhook speaks no version that the server does
# description: |
#   `conversionReviewVersions` must name a version of ConversionReview that the server sends, `v1beta1` or from 1.17 also
#   `v1`, and none twice. Only v1beta1 CRDs have a default.
# custom:
#   effect: rejected
#   triggers:
#     - apiextensions.CustomResourceConversion.strategy~Webhook
#   example:
#     target: k8s-1.16
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#           conversion:
#             strategy: Webhook
#             webhook:
#       -       conversionReviewVersions: [v1]
#       +       conversionReviewVersions: [v1, v1beta1]
#               clientConfig: {url: 'https://pools.example.com/convert'}
package lib.crdpolicy.rules.crd.conversion_review

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.words

findings contains shape.fault(crds.webhook.path, [_field], message, sprintf("set it to [%s]", [concat(", ", _spoken)])) if {
	not crds.legacy
	_listed == []
	message := "a conversion webhook must list its conversionReviewVersions"
}

findings contains object.union(shape.fault(crds.webhook.path, [_field], message, fix), _arrival) if {
	_listed != []
	{version | some version in _listed} & _spoken == set()
	not _unspoken_before
	message := sprintf("%s sends conversion reviews only as %s", [host.target.title, words.either(_spoken)])
	fix := sprintf("add %s, and handle it in the webhook", [min(_spoken)])
}

findings contains shape.fault(crds.webhook.path, [_field, i], "this version is already listed", "remove it") if {
	some i in shape.repeats(_listed)
}

_unspoken_before if {
	count(stored_crd.review_versions) > 0
	{version | some version in stored_crd.review_versions} & _spoken == set()
}

_field := "conversionReviewVersions"

_listed := object.get(crds.webhook.value, _field, []) if crds.spec.conversion.strategy == "Webhook"

_spoken := {"v1", "v1beta1"} if {
	host.target.behaviours.conversion_review_v1
} else := {"v1beta1"}

_arrival := words.span(host.target.spans.conversion_review_v1) if {
	"v1" in _listed
} else := {}
