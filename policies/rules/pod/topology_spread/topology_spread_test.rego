package lib.crdpolicy.rules.pod.topology_spread_test

import data.lib.crdpolicy.rules.pod.topology_spread
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := topology_spread.findings with visit.nodes as {"core.TopologySpreadConstraint": {
		[[0], {"topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "minDomains": 2}],
		[[1], object.union({"topologyKey": "zone"}, value)],
	}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_repeated if {
	_findings({"whenUnsatisfiable": "DoNotSchedule"}) == {{
		"path": [1, "topologyKey"],
		"message": "an earlier constraint has the same topologyKey and whenUnsatisfiable",
		"fix": "merge the two",
	}}
}

test_soft_minimum if _paths({"whenUnsatisfiable": "ScheduleAnyway", "minDomains": 2}) == {[1, "minDomains"]}

test_other_action if _findings({"whenUnsatisfiable": "ScheduleAnyway"}) == set()
