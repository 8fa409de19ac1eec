package lib.crdpolicy.rules.pod.huge_pages_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.huge_pages
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := huge_pages.findings with visit.nodes as {"core.ContainerResources": {[[], {"limits": value}]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_alone if {
	_findings({"hugepages-2Mi": "4Mi"}) == {{
		"path": ["limits", "hugepages-2Mi"],
		"message": "huge pages need cpu or memory beside them",
		"fix": "add a memory limit",
	}}
		with host.target as {"gates": {"HugePages": true}}
}

test_half_a_page if {
	_paths({"hugepages-2Mi": "3Mi", "cpu": 1}) == {["limits", "hugepages-2Mi"]}
		with host.target as {"gates": {"HugePages": true}, "behaviours": {"whole_huge_pages": true}}
}

test_two_sizes if {
	_paths({"hugepages-2Mi": "4Mi", "hugepages-1Gi": "1Gi", "cpu": 1}) == {["limits", "hugepages-2Mi"]}
		with host.target as {"gates": {"HugePages": true}, "title": "Kubernetes 1.18"}
		with host.object as {"kind": "Pod"}
}

test_gate_off if _paths({"hugepages-2Mi": "4Mi"}) == {["limits", "hugepages-2Mi"]} with host.target as {"title": "Kubernetes 1.9"}

test_whole_pages if {
	_findings({"hugepages-2Mi": "1Gi", "cpu": 1}) == set()
		with host.target as {"gates": {"HugePages": true}, "behaviours": {"whole_huge_pages": true}}
}
