package lib.crdpolicy.rules.crd.deprecation_warning_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.deprecation_warning

_found(given) := crd.places(found) if {
	found := deprecation_warning.findings with input as given with crds.spec as given.object.spec
}

test_not_deprecated if {
	given := crd.with_spec({"versions": [{"deprecationWarning": "old"}]})
	_found(given) == {"spec.versions[0].deprecationWarning"}
}

test_line_break if {
	given := crd.with_spec({"versions": [{"deprecated": true, "deprecationWarning": "old\n"}]})
	_found(given) == {"spec.versions[0].deprecationWarning"}
}

test_bytes_not_letters if {
	given := crd.with_spec({"versions": [{"deprecated": true, "deprecationWarning": sprintf("é%0255d", [0])}]})
	_found(given) == {"spec.versions[0].deprecationWarning"}
}

test_longest if {
	given := crd.with_spec({"versions": [{"deprecated": true, "deprecationWarning": sprintf("é%0254d", [0])}]})
	_found(given) == set()
}
