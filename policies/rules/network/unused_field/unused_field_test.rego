package lib.crdpolicy.rules.network.unused_field_test

import data.lib.crdpolicy.rules.network.unused_field
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := unused_field.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_no_affinity if _paths({"sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 1}}}, {}) == {["sessionAffinityConfig"]}

test_affinity if _paths({"sessionAffinity": "ClientIP", "sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 1}}}, {}) == set()

test_external_name if {
	node := {"type": "ExternalName", "internalTrafficPolicy": "Local"}
	changes := {"target": {"behaviours": {"external_names_drop_traffic_policy": true}}}
	_paths(node, changes) == {["internalTrafficPolicy"]}
}
