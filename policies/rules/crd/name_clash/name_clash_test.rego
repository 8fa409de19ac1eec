package lib.crdpolicy.rules.crd.name_clash_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.name_clash

_found(given) := crd.places(found) if {
	found := name_clash.findings with input as given with crds.spec as given.object.spec
}

test_same_kind if {
	given := object.union(
		crd.with_spec({}),
		{"facts": {"neighbours": [{"name": "b", "file": "b.yaml", "line": 1, "names": {"plural": "ponds", "kind": "Pool"}}]}},
	)
	_found(given) == {"spec.names.kind"}
}

test_short_name_is_our_singular if {
	given := object.union(
		crd.with_spec({}),
		{"facts": {"neighbours": [{"name": "b", "file": "b.yaml", "line": 1, "names": {"plural": "b", "kind": "B", "shortNames": ["pool"]}}]}},
	)
	_found(given) == {"spec.names.singular"}
}

test_apart if {
	given := object.union(
		crd.with_spec({}),
		{"facts": {"neighbours": [{"name": "b", "file": "b.yaml", "line": 1, "names": {"plural": "ponds", "kind": "Pond"}}]}},
	)
	_found(given) == set()
}

test_another_edition if {
	given := object.union(
		crd.with_spec({}),
		{"facts": {"neighbours": [{"name": "b", "file": "b.yaml", "line": 1, "names": {"plural": "pools", "kind": "Pool"}}]}},
	)
	_found(given) == set()
}
