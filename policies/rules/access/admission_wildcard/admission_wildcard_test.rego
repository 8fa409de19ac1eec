package lib.crdpolicy.rules.access.admission_wildcard_test

import data.lib.crdpolicy.rules.access.admission_wildcard
import data.lib.crdpolicy.visit

_paths(node) := {finding.path | some finding in found} if {
	found := admission_wildcard.findings with visit.nodes as {"admissionregistration.RuleWithOperations": {[[], node]}}
}

test_wildcards if _paths({"apiGroups": ["*"], "resources": ["*", "pods/exec"]}) == set()

test_wildcard_and_more if _paths({"operations": ["CREATE", "*"]}) == {["operations"]}

test_covered_resource if _paths({"resources": ["*", "pods"]}) == {["resources", 1]}

test_covered_subresource if _paths({"resources": ["pods/*", "pods/exec"]}) == {["resources", 1]}

test_wildcard_last if _paths({"resources": ["pods", "*"]}) == set()
