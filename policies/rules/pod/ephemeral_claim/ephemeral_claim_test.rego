package lib.crdpolicy.rules.pod.ephemeral_claim_test

import data.lib.crdpolicy.rules.pod.ephemeral_claim
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := ephemeral_claim.findings with visit.nodes as {"core.ClaimTemplateMeta": {[["metadata"], value]}}
}

test_named if {
	_findings({"name": "a"}) == {{
		"path": ["metadata", "name"],
		"message": "the template of a claim takes no name, only labels and annotations",
		"fix": "remove it",
	}}
}

test_labelled if _findings({"labels": {"a": "b"}, "name": ""}) == set()
