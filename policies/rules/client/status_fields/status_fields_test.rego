package lib.crdpolicy.rules.client.status_fields_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.client.status_fields

_found(given) := crd.places(found) if {
	found := status_fields.findings with input as given with crds.spec as given.object.spec
}

test_null if {
	given := object.union(crd.with_spec({}), {
		"object": {"status": {"conditions": null}},
		"target": {"tables": {"crd_status_required": {"conditions": {"until": "1.15"}}}},
	})
	_found(given) == {"status.conditions"}
}

test_empty_list if {
	given := object.union(crd.with_spec({}), {
		"object": {"status": {"conditions": []}},
		"target": {"tables": {"crd_status_required": {"conditions": {"until": "1.15"}}}},
	})
	_found(given) == set()
}

test_no_status if {
	given := object.union(crd.with_spec({}), {
		"object": {"status": null},
		"target": {"tables": {"crd_status_required": {"conditions": {"until": "1.15"}}}},
	})
	_found(given) == set()
}
