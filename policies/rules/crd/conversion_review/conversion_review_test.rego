package lib.crdpolicy.rules.crd.conversion_review_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.conversion_review

_found(given) := crd.places(found) if {
	found := conversion_review.findings with input as given with crds.spec as given.object.spec
}

test_absent if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {}}})
	_found(given) == {"spec.conversion.webhook.conversionReviewVersions"}
}

test_one_known if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v9", "v1"]}}})
	_found(given) == set()
}

test_v1_too_early if {
	given := crd.on(
		crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"]}}}),
		{"behaviours": {"conversion_review_v1": false}},
	)
	_found(given) == {"spec.conversion.webhook.conversionReviewVersions"}
}

test_twice if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1", "v1"]}}})
	_found(given) == {"spec.conversion.webhook.conversionReviewVersions[1]"}
}
