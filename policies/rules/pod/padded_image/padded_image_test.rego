package lib.crdpolicy.rules.pod.padded_image_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.padded_image
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := padded_image.findings with visit.nodes as {"core.Container": {[[], {"image": value}]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_template if {
	_findings("nginx\n") == {{
		"path": ["image"],
		"message": `the image "nginx\n" starts or ends with white space, so no pod can be made from this template`,
		"fix": "remove the white space",
		"effect": "hazard",
	}}
}

test_pod if _paths(" ") == {["image"]} with host.object as {"kind": "Pod"}

test_placeholder if _findings(" ") == set()

test_clean if _findings("nginx") == set() with host.object as {"kind": "Pod"}
