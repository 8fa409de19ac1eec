package lib.crdpolicy.rules.pod.gated_with_node_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.gated_with_node
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := gated_with_node.findings with visit.nodes as {"core.PodSpec": {[[], {"schedulingGates": [{"name": "a"}], "nodeName": value}]}}
}

test_bound if {
	_findings("node-1") == {{
		"path": ["nodeName"],
		"message": "nodeName cannot be set while the pod has schedulingGates",
		"fix": "remove one of the two",
	}}
		with host.object as {"kind": "Pod"}
}

test_unbound if _findings("") == set() with host.object as {"kind": "Pod"}

test_template if _findings("node-1") == set() with host.object as {"kind": "Job"}
