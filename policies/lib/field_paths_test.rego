package lib.crdpolicy.field_paths_test

import data.lib.crdpolicy.field_paths

test_names if field_paths.names(`.spec['a.b']['it\'s'].c`) == ["spec", "a.b", "it's", "c"]

test_malformed if {
	every path in ["", "spec", ".a[0]", ".a..b", ".a."] {
		not field_paths.names(path)
	}
}

test_through_properties_and_maps if {
	schema := {"properties": {"labels": {"additionalProperties": {"type": "string"}}}}
	field_paths.field(schema, ["labels", "any"]) == {"type": "string"}
	not field_paths.field(schema, ["other"])
	not field_paths.field(schema, ["labels", "any", "deeper"])
}
