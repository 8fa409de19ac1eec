package lib.crdpolicy.rules.pod.unknown_volume_test

import data.lib.crdpolicy.rules.pod.unknown_volume
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := unknown_volume.findings with visit.nodes as {
		"core.Volume": {[[], {"name": "site"}]},
		"apps.ClaimTemplate": {[[], {"metadata": {"name": "data"}}]},
		"core.VolumeMount": {[["mount"], {"name": value[0]}]},
		"core.VolumeDevice": {[["device"], {"name": value[1]}]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_misspelt if {
	_findings(["sites", "data"]) == {{
		"path": ["mount", "name"],
		"message": `the pod has no volume named "sites"`,
		"fix": "did you mean site? If not, add it under volumes",
	}}
}

test_device if _paths(["site", "disk"]) == {["device", "name"]}

test_volume_and_claim if _findings(["data", "site"]) == set()
