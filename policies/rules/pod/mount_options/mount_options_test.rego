package lib.crdpolicy.rules.pod.mount_options_test

import data.lib.crdpolicy.rules.pod.mount_options
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := mount_options.findings with visit.nodes as {
		"core.VolumeMount": {[["volumeMounts", 0], value]},
		"core.Container": {[[], {"volumeMounts": [value]}]},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_unprivileged if {
	_findings({"mountPropagation": "Bidirectional"}) == {{
		"path": ["volumeMounts", 0, "mountPropagation"],
		"message": "Bidirectional propagation needs a privileged container",
		"fix": "use HostToContainer, or set securityContext.privileged",
	}}
}

test_two_sub_paths if _paths({"subPath": "a", "subPathExpr": "b"}) == {["volumeMounts", 0, "subPathExpr"]}

test_writable if _paths({"recursiveReadOnly": "Enabled"}) == {["volumeMounts", 0, "recursiveReadOnly"]}

test_compatible if {
	value := {"recursiveReadOnly": "Enabled", "readOnly": true, "subPath": "", "subPathExpr": "b"}
	_findings(value) == set()
}
