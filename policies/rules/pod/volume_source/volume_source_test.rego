package lib.crdpolicy.rules.pod.volume_source_test

import data.lib.crdpolicy.rules.pod.volume_source
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := volume_source.findings with visit.nodes as {"core.Volume": {[["volume"], value]}}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_two_sources if {
	_findings({"name": "a", "emptyDir": {}, "secret": {}}) == {{
		"path": ["volume", "secret"],
		"message": "the volume has emptyDir and secret, but takes only one",
		"fix": "keep one and remove the rest",
	}}
}

test_gated_source if {
	_paths({"name": "a"}) == {["volume"]} with visit.faults as {"gated": [{"field": "csi", "path": ["volume", "csi"]}]}
}

test_default_source if _findings({"name": "a"}) == set()
