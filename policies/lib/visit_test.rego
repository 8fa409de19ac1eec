package lib.crdpolicy.visit_test

import data.lib.crdpolicy.paths
import data.lib.crdpolicy.visit

_target := {
	"apis": {"v1": {"Box": {"state": "served", "type": "x.v1.Box"}, "Old": {"state": "removed"}}},
	"formats": {"lower": {"patterns": ["^[a-z]+$"]}},
	"types": {
		"x.v1.Box": {"family": "x.Box", "fields": {
			"apiVersion": {"type": "string"},
			"kind": {"type": "string"},
			"items": {"type": "x.v1.Item", "in": "list", "unique": "name"},
			"tags": {"type": "string", "in": "map", "keyFormat": "lower"},
			"lid": {"type": "x.v1.Item", "gatedOff": "Lids"},
			"spare": {"type": "x.v1.Item", "below": "decoded"},
			"status": {"type": "x.v1.Item", "below": "discarded"},
		}},
		"x.v1.Item": {"family": "x.Item", "fields": {
			"name": {"type": "string", "required": true, "format": "lower"},
			"size": {"type": "int32", "min": 1},
			"shape": {"type": "string", "enum": ["round"], "deprecated": {"since": "1.1"}},
		}},
	},
}

_input(fields) := {"target": _target, "object": object.union({"apiVersion": "v1", "kind": "Box"}, fields)}

_faults(fields) := {sprintf("%s %s", [cause, paths.text(fault.path)]) | some cause, list in found; some fault in list} if {
	found := visit.faults with input as _input(fields)
}

test_each_check_of_a_field if {
	_faults({"items": [{"name": "A", "size": -1, "shape": "odd"}, {"name": "A"}, null], "tags": {"K": "v"}}) == {
		"format items[0].name", "range items[0].size", "enum items[0].shape", "deprecated items[0].shape",
		"format items[1].name", "duplicate items[1].name", "required items[2].name", "key-format tags.K",
	}
}

test_zero_values_count_as_absent if _faults({"items": [{"name": "a", "size": 0, "shape": ""}]}) == set()

test_an_object_that_does_not_decode_is_not_validated if {
	_faults({"items": [{"size": "1", "colour": 1}], "tags": []}) == {"wrong-type items[0].size", "wrong-type tags", "unknown items[0].colour"}
}

test_care if {
	_faults({"lid": {"colour": 1}, "spare": {"colour": 1}, "status": {"colour": 1}}) == {"gated lid", "unknown spare.colour"}
	_faults({"status": {"size": "1"}}) == {"wrong-type status.size"}
}

test_nodes_hold_what_the_server_stores if {
	nodes := visit.nodes with input as _input({"items": [{"name": "a", "size": null, "colour": 1}], "lid": {}})
	nodes == {
		"x.Box": {[[], {"apiVersion": "v1", "kind": "Box", "items": [{"name": "a"}]}]},
		"x.Item": {[["items", 0], {"name": "a"}]},
	}
}

test_an_unserved_object_is_not_visited if visit.nodes == {} with input as _input({"kind": "Old"})
