package lib.crdpolicy.rules.client.guessed_plural_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.client.guessed_plural

_found(given) := crd.places(found) if {
	found := guessed_plural.findings with input as given with crds.spec as given.object.spec
}

test_wrong_guess if {
	given := crd.on(
		crd.with_spec({"names": {"kind": "Nginx", "plural": "nginxes"}, "subresources": {"status": {}}}),
		{"client": "kubectl 1.11.2", "behaviours": {"guessed_plural": true}},
	)
	_found(given) == {"spec.names.plural"}
}

test_earlier_patches if {
	given := crd.on(
		crd.with_spec({"names": {"kind": "Nginx", "plural": "nginxes"}, "subresources": {"status": {}}}),
		{"earlierPatches": {"guessed_plural": "1.11.0 to 1.11.2"}},
	)
	_found(given) == {"spec.names.plural"}
}

test_right_guess if {
	given := crd.on(
		crd.with_spec({"names": {"kind": "Policy", "plural": "policies"}, "subresources": {"status": {}}}),
		{"client": "kubectl 1.11.2", "behaviours": {"guessed_plural": true}},
	)
	_found(given) == set()
}

test_mended_client if {
	given := crd.on(
		crd.with_spec({"names": {"kind": "Nginx", "plural": "nginxes"}, "subresources": {"status": {}}}),
		{},
	)
	_found(given) == set()
}

test_scale_alone if {
	given := crd.on(
		crd.with_spec({"names": {"kind": "Nginx", "plural": "nginxes"}, "subresources": {"scale": {}}}),
		{"client": "kubectl 1.11.2", "behaviours": {"guessed_plural": true}},
	)
	_found(given) == set()
}
