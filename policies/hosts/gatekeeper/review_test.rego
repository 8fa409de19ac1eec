package lib.crdpolicy.hosts.gatekeeper.review_test

import data.lib.crdpolicy.hosts.gatekeeper.review

# Whole templates are tested in evaluator/internal/export, where they have a target.

_stored := {
	"apiVersion": "v1",
	"kind": "Service",
	"metadata": {
		"name": "web",
		"uid": "1",
		"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "{}", "team": "shop"},
	},
	"status": {"loadBalancer": {}},
}

test_the_author_did_not_write_the_bookkeeping if {
	authored := review.authored with input.review as {"operation": "CREATE", "object": _stored}
	authored == {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "annotations": {"team": "shop"}}}
}

test_a_manifest_is_taken_as_it_is if {
	manifest := json.remove(_stored, ["metadata/uid"])
	review.authored == manifest with input.review as {"operation": "", "object": manifest}
}

test_a_delete_is_exempt if review.exempt with input.review as {"operation": "DELETE", "object": _stored}

test_a_create_is_not if not review.exempt with input.review as {"operation": "CREATE", "object": _stored}
