package lib.crdpolicy.rules.pod.env_file_test

import data.lib.crdpolicy.rules.pod.env_file
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := env_file.findings with visit.nodes as {"core.FileKeySelector": {[[], {"volumeName": "a"}]}, "core.Volume": {[[], value]}}
}

test_other_source if {
	_findings({"name": "a", "secret": {}}) == {{
		"path": ["volumeName"],
		"message": `the pod has no emptyDir volume named "a"`,
		"fix": "add one under volumes",
	}}
}

test_empty_dir if _findings({"name": "a", "emptyDir": {}}) == set()
