package lib.crdpolicy.rules.pod.projection_test

import data.lib.crdpolicy.rules.pod.projection
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := projection.findings with visit.nodes as {family: {[["here"], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_two_sources if {
	_findings({"core.VolumeProjection": {"secret": {}, "configMap": {}}}) == {{
		"path": ["here", "secret"],
		"message": "the source has configMap and secret, but takes only one",
		"fix": "keep one and remove the rest",
	}}
}

test_shows_nothing if _paths({"core.DownwardAPIVolumeFile": {"path": "a"}}) == {["here"]}

test_no_container if {
	_paths({"core.DownwardAPIVolumeFile": {"resourceFieldRef": {}}}) == {["here", "resourceFieldRef", "containerName"]}
}

test_same_path if {
	value := {"core.ProjectedVolumeSource": {"sources": [{"secret": {"items": [{"path": "a"}]}}, {"configMap": {"items": [{"path": "a"}]}}]}}
	_paths(value) == {["here", "sources", 1, "configMap", "items", 0, "path"]}
}

test_one_of_each if {
	value := {"core.VolumeProjection": {}, "core.DownwardAPIVolumeFile": {"fieldRef": {}}}
	_findings(value) == set()
}
