package lib.crdpolicy.rules.openshift.deployment_strategy_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.openshift.deployment_strategy
import data.lib.crdpolicy.visit

_paths(value) := {finding.path | some finding in found} if {
	found := deployment_strategy.findings with visit.nodes as {"openshift-apps.DeploymentConfigSpec": {[[], value]}}
		with host.target as _target
}

_target := {"formats": {
	"image-stream-tag": {"patterns": ["^[a-z]+:"], "must": "have a tag"},
	"image-reference": {"patterns": ["^[a-z]+$"], "must": "be in lower case"},
	"c-identifier": {"patterns": ["^[A-Z]+$"], "must": "be a word"},
	"percent": {"patterns": ["%$"], "must": "be a percentage"},
	"percent-of-all": {"patterns": ["%$"], "must": "be a percentage"},
}}

_hook := {"failurePolicy": "Abort", "execNewPod": {"command": ["a"]}}

test_empty_hook if {
	pre := ["strategy", "rollingParams", "pre"]
	_paths({"strategy": {"rollingParams": {"pre": {}}}}) == {pre, array.concat(pre, ["failurePolicy"])}
}

test_other_strategy_is_ignored if _paths({"strategy": {"type": "Recreate", "rollingParams": {"pre": {}}}}) == set()

test_only_container if _paths({"strategy": {"rollingParams": {"pre": _hook}}, "template": {"spec": {"containers": [{}]}}}) == set()

test_which_container if {
	value := {"strategy": {"rollingParams": {"pre": _hook}}, "template": {"spec": {"containers": [{}, {}]}}}
	_paths(value) == {["strategy", "rollingParams", "pre", "execNewPod", "containerName"]}
}

test_ready_after_the_timeout if _paths({"minReadySeconds": 600}) == {["minReadySeconds"]}

test_deadline if _paths({"strategy": {"activeDeadlineSeconds": 600}}) == {["strategy", "activeDeadlineSeconds"]}

test_custom if _paths({"strategy": {"type": "Custom"}}) == {["strategy", "customParams"]}
