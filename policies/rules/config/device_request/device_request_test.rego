package lib.crdpolicy.rules.config.device_request_test

import data.lib.crdpolicy.rules.config.device_request
import data.lib.crdpolicy.visit

_paths(family, node) := {finding.path | some finding in found} if {
	found := device_request.findings with visit.nodes as {family: {[[], node]}}
}

test_no_form if _paths("resource.DeviceRequest", {"name": "a"}) == {[]}

test_older_form if _paths("resource.DeviceRequest", {"name": "a", "deviceClassName": "b"}) == set()

test_all_with_a_count if _paths("resource.ExactDeviceRequest", {"allocationMode": "All", "count": 2}) == {["count"]}

test_no_attribute if _paths("resource.DeviceConstraint", {"requests": ["a"]}) == {["matchAttribute"]}

test_names if {
	claim := {"requests": [{"name": "a", "firstAvailable": [{"name": "b"}]}], "config": [{"requests": ["a", "a/b", "b"]}]}
	_paths("resource.DeviceClaim", claim) == {["config", 0, "requests", 2]}
}
