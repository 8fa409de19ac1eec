package lib.crdpolicy.rules.config.flow_schema_test

import data.lib.crdpolicy.rules.config.flow_schema
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := flow_schema.findings with visit.nodes as {family: {[[], node]}}
}

test_first_precedence if _paths("flowcontrol.FlowSchema", {"spec": {"matchingPrecedence": 1}}) == {["spec", "matchingPrecedence"]}

test_exempt if _paths("flowcontrol.FlowSchema", {"metadata": {"name": "exempt"}, "spec": {"matchingPrecedence": 1}}) == set()

test_nothing_to_match if _paths("flowcontrol.PolicyRulesWithSubjects", {"resourceRules": []}) == {[]}

test_no_scope if _paths("flowcontrol.ResourcePolicyRule", {"verbs": ["*", "get"]}) == {["namespaces"], ["verbs"]}

test_cluster_scope if _paths("flowcontrol.ResourcePolicyRule", {"verbs": ["*"], "clusterScope": true}) == set()

test_other_subject if _paths("flowcontrol.Subject", {"kind": "User", "group": {}}) == {["user"]}

test_subject if _paths("flowcontrol.Subject", {"kind": "User", "user": {}}) == set()
