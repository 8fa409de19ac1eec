package lib.crdpolicy.rules.crd.junctor_test

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.crds_test as crd
import data.lib.crdpolicy.rules.crd.junctor

_found(given) := crd.places(found) if {
	found := junctor.findings with input as given with crds.spec as given.object.spec
}

test_type if _found(crd.with_field({"oneOf": [{"type": "string"}]})) == {"properties.a.oneOf[0].type"}

test_deep if {
	given := crd.with_field({"not": {"properties": {"b": {"nullable": true}}}})
	_found(given) == {"properties.a.not.properties.b.nullable"}
}

test_restrictions if _found(crd.with_field({"oneOf": [{"required": ["b"]}, {"maxLength": 1}]})) == set()

test_int_or_string if _found(crd.with_field({"allOf": [{"anyOf": [{"type": "integer"}, {"type": "string"}]}]})) == set()

test_int_or_string_reversed if {
	given := crd.with_field({"anyOf": [{"type": "string"}, {"type": "integer"}]})
	_found(given) == {"properties.a.anyOf[0].type", "properties.a.anyOf[1].type"}
}

test_undeclared_at_the_root if _found(crd.with_root({"not": {"properties": {"b": {"items": {}}}}})) == {"not.properties.b"}

test_undeclared_lower_down if _found(crd.with_field({"not": {"properties": {"b": {}}}})) == set()

test_metadata if _found(crd.with_field({"not": {"properties": {"metadata": {}}}})) == {"properties.a.not.properties.metadata"}
