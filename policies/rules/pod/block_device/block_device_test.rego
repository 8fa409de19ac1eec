package lib.crdpolicy.rules.pod.block_device_test

import data.lib.crdpolicy.rules.pod.block_device
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := block_device.findings with visit.nodes as {
		"core.Volume": {[[], value[0]]},
		"core.VolumeDevice": {[["volumeDevices", 0], _device]},
		"core.Container": {[[], {"volumeDevices": [_device], "volumeMounts": value[1]}]},
	}
}

_device := {"name": "a", "devicePath": "/dev/a"}

_paths(value) := {finding.path | some finding in _findings(value)}

test_not_a_claim if {
	_findings([{"name": "a", "emptyDir": {}}, []]) == {{
		"path": ["volumeDevices", 0, "name"],
		"message": `the volume "a" is not a claim, so it cannot be a block device`,
		"fix": "use a persistentVolumeClaim, or move it to volumeMounts",
	}}
}

test_path_taken if {
	value := [{"name": "a", "ephemeral": {}}, [{"name": "b", "mountPath": "/dev/a"}]]
	_paths(value) == {["volumeDevices", 0, "devicePath"]}
}

test_claim if {
	value := [{"name": "a", "persistentVolumeClaim": {}}, [{"name": "b", "mountPath": "/b"}]]
	_findings(value) == set()
}
