package lib.crdpolicy.rules.storage.allowed_topologies_test

import data.lib.crdpolicy.rules.storage.allowed_topologies
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := allowed_topologies.findings with visit.nodes as {family: {[[], node]}}
}

test_distinct if _paths("core.TopologySelectorLabelRequirement", {"values": ["a", "b"]}) == set()

test_value_twice if _paths("core.TopologySelectorLabelRequirement", {"values": ["a", "a"]}) == {["values", 1]}

test_empty_term if _paths("core.TopologySelectorTerm", {}) == {[]}

test_term_twice if _paths("storage.StorageClass", {"allowedTopologies": [{}, {}]}) == {["allowedTopologies", 1]}
