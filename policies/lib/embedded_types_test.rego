package lib.crdpolicy.embedded_types_test

import data.lib.crdpolicy.embedded_types

_pod := {"properties": {"containers": {}, "hostIPC": {}, "nodeName": {}, "restartPolicy": {}}}

_input := {"object": {"properties": {"template": {"properties": {"metadata": {}, "spec": _pod}}, "size": {}}}}

_in_pod(name) := {"path": ["properties", "template", "properties", "spec", "properties", name, "default"], "message": name}

_fold(findings) := folded if {
	folded := embedded_types.fold(findings) with input as _input
}

test_a_pod_template_gives_one_finding if {
	own := {"path": ["properties", "size", "default"], "message": "size"}
	_fold({own, _in_pod("hostIPC"), _in_pod("nodeName"), _in_pod("restartPolicy")}) == {own, {
		"path": ["properties", "template"],
		"message": "hostIPC; the same pod template has 2 more such changes, at nodeName and restartPolicy",
	}}
}

test_an_error_is_not_hidden_among_warnings if {
	findings := {_in_pod("hostIPC"), object.union(_in_pod("nodeName"), {"severity": "error"})}
	_fold(findings) == findings
}

test_the_metadata_of_a_pod_template if {
	embedded_types.in_pod_metadata(["properties", "template", "properties", "metadata", "properties", "labels"]) with input as _input
	not embedded_types.in_pod_metadata(["properties", "size", "properties", "metadata", "properties", "labels"]) with input as _input
}
