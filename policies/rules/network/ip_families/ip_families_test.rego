package lib.crdpolicy.rules.network.ip_families_test

import data.lib.crdpolicy.rules.network.ip_families
import data.lib.crdpolicy.visit

_input := {}

_paths(node, changes) := {finding.path | some finding in found} if {
	found := ip_families.findings with visit.nodes as {"core.ServiceSpec": {[[], node]}}
		with input as object.union(_input, changes)
}

test_agree if _paths({"clusterIP": "None", "clusterIPs": ["None"], "ipFamilies": ["IPv4", "IPv6"]}, {}) == set()

test_list_alone if _paths({"clusterIPs": ["10.0.0.1"]}, {}) == {["clusterIPs", 0]}

test_none_and_more if {
	node := {"clusterIP": "None", "clusterIPs": ["None", "10.0.0.1"]}
	changes := {"target": {"gates": {"IPv6DualStack": true}}}
	_paths(node, changes) == {["clusterIPs", 1]}
}

test_family_twice if _paths({"ipFamilies": ["IPv4", "IPv4"]}, {}) == {["ipFamilies", 1]}

test_single_stack if _paths({"ipFamilies": ["IPv4", "IPv6"], "ipFamilyPolicy": "SingleStack"}, {}) == {["ipFamilyPolicy"]}
