package lib.crdpolicy.rules.change.subresource_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.subresource

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := subresource.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_with(subresources, properties) := {"versions": [changes_test.version("v1", {
	"subresources": subresources,
	"schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
})]}

_status := {"status": {"type": "object"}}

_scale := {"scale": {"specReplicasPath": ".spec.size"}}

_size(node) := {"spec": {"type": "object", "properties": {"size": node}}}

test_removed if _messages(_with({"status": {}}, {}), _with({}, {})) == {"v1 loses its status subresource, so clients that use /status fail"}

test_status_added if count(_findings(_with({}, _status), _with({"status": {}}, _status))) == 1

test_status_added_with_the_field if _findings(_with({}, {}), _with({"status": {}}, _status)) == set()

test_scale_added if {
	free := _size({"type": "integer"})
	count(_findings(_with({}, free), _with(_scale, free))) == 1

	bounded := _size({"type": "integer", "minimum": 1})
	_findings(_with({}, bounded), _with(_scale, bounded)) == set()
}
