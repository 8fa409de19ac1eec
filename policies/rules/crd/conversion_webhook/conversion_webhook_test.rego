package lib.crdpolicy.rules.crd.conversion_webhook_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.conversion_webhook

_found(given) := crd.places(found) if {
	found := conversion_webhook.findings with input as given with crds.spec as given.object.spec
}

test_no_client if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {}}})
	_found(given) == {"spec.conversion.webhook.clientConfig"}
}

test_url if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {"clientConfig": {"url": "https://a"}}}})
	_found(given) == set()
}

test_url_and_service if {
	given := crd.with_spec({"conversion": {"strategy": "Webhook", "webhook": {"clientConfig": {"url": "https://a", "service": {}}}}})
	_found(given) == {"spec.conversion.webhook.clientConfig.service"}
}

test_keeps_unknown_fields if {
	given := crd.legacy(crd.with_spec({"conversion": {"strategy": "Webhook", "webhookClientConfig": {"service": {}}}}))
	_found(given) == {"spec.conversion.strategy"}
}

test_stray if {
	given := crd.with_spec({"conversion": {"strategy": "None", "webhook": {"clientConfig": {}}}})
	_found(given) == {"spec.conversion.webhook.clientConfig"}
}
