package lib.crdpolicy.rules.crd.list_kind_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.list_kind

_found(given) := crd.places(found) if {
	found := list_kind.findings with input as given with crds.spec as given.object.spec
}

test_same if _found(crd.with_spec({"names": {"listKind": "Pool"}})) == {"spec.names.listKind"}

test_case_differs if _found(crd.with_spec({"names": {"listKind": "pool"}})) == set()

test_long_default if _found(crd.with_spec({"names": {"kind": sprintf("K%059d", [0])}})) == {"spec.names.kind"}

test_longest_default if _found(crd.with_spec({"names": {"kind": sprintf("K%058d", [0])}})) == set()
