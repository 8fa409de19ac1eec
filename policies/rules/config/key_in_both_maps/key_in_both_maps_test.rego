package lib.crdpolicy.rules.config.key_in_both_maps_test

import data.lib.crdpolicy.rules.config.key_in_both_maps
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := key_in_both_maps.findings with visit.nodes as {"core.ConfigMap": {[[], node]}}
}

test_shared if _paths({"data": {"a": ""}, "binaryData": {"a": ""}}) == {["binaryData", "a"]}

test_apart if _paths({"data": {"a": ""}, "binaryData": {"b": ""}}) == set()
