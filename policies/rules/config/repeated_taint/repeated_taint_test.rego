package lib.crdpolicy.rules.config.repeated_taint_test

import data.lib.crdpolicy.rules.config.repeated_taint
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := repeated_taint.findings with visit.nodes as {family: {[[], node]}}
}

test_same_key if _paths("core.NodeSpec", {"taints": [{"key": "a", "value": "1"}, {"key": "a", "value": "2"}]}) == {["taints", 1]}

test_other_effect if _paths("core.NodeSpec", {"taints": [{"key": "a", "effect": "NoExecute"}, {"key": "a"}]}) == set()

test_same_toleration if _paths("node.Scheduling", {"tolerations": [{"key": "a"}, {"key": "a"}]}) == {["tolerations", 1]}
