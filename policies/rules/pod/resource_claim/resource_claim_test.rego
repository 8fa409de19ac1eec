package lib.crdpolicy.rules.pod.resource_claim_test

import data.lib.crdpolicy.rules.pod.resource_claim
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := resource_claim.findings with visit.nodes as {
		"core.PodResourceClaim": {[["pod"], value[0]]},
		"core.ContainerResources": {[[], {"claims": value[1]}]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_undeclared if {
	_findings([{"name": "a", "resourceClaimName": "x"}, [{"name": "b"}]]) == {{
		"path": ["claims", 0, "name"],
		"message": `the pod has no resource claim named "b"`,
		"fix": "add it under resourceClaims",
	}}
}

test_no_source if _paths([{"name": "a"}, []]) == {["pod"]}

test_whole_and_part if {
	value := [{"name": "a", "resourceClaimName": "x"}, [{"name": "a"}, {"name": "a", "request": "r"}]]
	_paths(value) == {["claims", 1]}
}

test_two_requests if {
	value := [
		{"name": "a", "source": {"resourceClaimName": "x"}},
		[{"name": "a", "request": "q"}, {"name": "a", "request": "r"}],
	]
	_findings(value) == set()
}
