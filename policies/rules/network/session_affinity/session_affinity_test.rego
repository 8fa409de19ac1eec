package lib.crdpolicy.rules.network.session_affinity_test

import data.lib.crdpolicy.rules.network.session_affinity
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := session_affinity.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
}

test_a_day if _paths({"sessionAffinity": "ClientIP", "sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 86400}}}) == set()

test_zero if {
	node := {"sessionAffinity": "ClientIP", "sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 0}}}
	_paths(node) == {["sessionAffinityConfig", "clientIP", "timeoutSeconds"]}
}

test_no_affinity if _paths({"sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 0}}}) == set()
