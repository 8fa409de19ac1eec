package lib.crdpolicy.rules.pod.sleep_too_long_test

import data.lib.crdpolicy.rules.pod.sleep_too_long
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := sleep_too_long.findings with visit.nodes as {"core.PodSpec": {[[], value]}, "core.SleepAction": {[["sleep"], {"seconds": 45}]}}
}

test_default_grace if {
	_findings({}) == {{
		"path": ["sleep", "seconds"],
		"message": "the hook sleeps 45 seconds, but the pod's grace period is 30",
		"fix": "sleep less, or raise terminationGracePeriodSeconds",
	}}
}

test_long_grace if _findings({"terminationGracePeriodSeconds": 45}) == set()
