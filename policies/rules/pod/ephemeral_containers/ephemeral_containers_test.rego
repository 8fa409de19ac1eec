package lib.crdpolicy.rules.pod.ephemeral_containers_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.ephemeral_containers
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := ephemeral_containers.findings with visit.nodes as {"core.PodSpec": {[["spec"], {"ephemeralContainers": value}]}}
}

test_declared if {
	_findings([{"name": "debug"}]) == {{
		"path": ["spec", "ephemeralContainers"],
		"message": "ephemeral containers can only be added to a running pod",
		"fix": "remove them, and use kubectl debug",
	}}
}

test_empty if _findings([]) == set()

test_added_to_a_live_pod if _findings([{"name": "debug"}]) == set() with host.operation as "existing"
