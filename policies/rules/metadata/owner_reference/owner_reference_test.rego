package lib.crdpolicy.rules.metadata.owner_reference_test

import data.lib.crdpolicy.rules.metadata.owner_reference
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := owner_reference.findings with visit.nodes as {"meta.ObjectMeta": {[[], node]}}
}

test_one_controller if _paths({"ownerReferences": [{"controller": true}, {"controller": false}]}) == set()

test_two_controllers if {
	_paths({"ownerReferences": [{"controller": true}, {"controller": true}]}) == {["ownerReferences", 1, "controller"]}
}

test_event if _paths({"ownerReferences": [{"apiVersion": "v1", "kind": "Event"}]}) == {["ownerReferences", 0, "kind"]}

test_a_repeat_is_dropped_first if {
	owners := [{"controller": true}, {"controller": true}]
	_paths({"ownerReferences": owners}) == set() with input.target.behaviours.repeated_owners_dropped as true
}
