package lib.crdpolicy.claims_test

import data.lib.crdpolicy.claims

test_template if {
	path := ["spec", "volumeClaimTemplates", 0, "spec", "a"]
	claims.loss({"path": path, "message": "a is lost", "silent": true}) == {
		"path": path,
		"effect": "hazard",
		"message": "in each claim made from this template, a is lost",
	}
}

test_claim if claims.loss({"path": ["spec", "a"], "silent": true}) == {"path": ["spec", "a"], "silent": true}
