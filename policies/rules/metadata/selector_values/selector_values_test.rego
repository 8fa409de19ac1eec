package lib.crdpolicy.rules.metadata.selector_values_test

import data.lib.crdpolicy.rules.metadata.selector_values
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := selector_values.findings with visit.nodes as {family: {[[], node]}}
}

test_in_with_values if _paths("meta.LabelSelectorRequirement", {"operator": "In", "values": ["a"]}) == set()

test_in_without_values if _paths("meta.LabelSelectorRequirement", {"operator": "In", "values": []}) == {["values"]}

test_exists if _paths("meta.LabelSelectorRequirement", {"operator": "Exists"}) == set()

test_exists_with_values if _paths("meta.CompiledRequirement", {"operator": "Exists", "values": ["a"]}) == {["values"]}
