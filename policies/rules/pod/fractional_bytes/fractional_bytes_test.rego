package lib.crdpolicy.rules.pod.fractional_bytes_test

import data.lib.crdpolicy.rules.pod.fractional_bytes
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := fractional_bytes.findings with visit.nodes as {"core.ContainerResources": {[[], {"limits": {"cpu": "500m", "memory": value}}]}}
}

test_slip if {
	_findings("512m") == {{
		"path": ["limits", "memory"],
		"message": "512m is in thousandths of a byte",
		"fix": "write 512Mi",
	}}
}

test_mebibytes if _findings("512Mi") == set()

test_spelt_by_a_server if _findings("1181116006400m") == set()

test_number if _findings(512) == set()
