package lib.crdpolicy.rules.admission.pod_security_test

import data.lib.crdpolicy.rules.admission.pod_security

_found(asked) := [finding.message | some finding in found] if {
	found := pod_security.findings with input as asked
}

_asked(more) := {"facts": {"admission": [object.union({"plugin": "pod-security", "path": [], "source": "S", "detail": "D"}, more)]}}

test_an_object if _found(_asked({})) == ["S refuses it: D"]

test_the_pods_of_a_workload if _found(_asked({"of": "pods"})) == ["S refuses its pods: D"]

test_another_plugin if _found(_asked({"plugin": "other"})) == []
