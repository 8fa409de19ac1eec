package lib.crdpolicy.rules.pod.volume_plugin_test

import data.lib.crdpolicy.rules.pod.volume_plugin
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := volume_plugin.findings with visit.nodes as {family: {[["here"], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_managed_disk_without_its_kind if {
	_findings({"core.AzureDiskVolumeSource": {"diskURI": "/subscriptions/a"}}) == {{
		"path": ["here", "diskURI"],
		"message": "the diskURI of a Shared disk must start with https://",
		"fix": "change the URI, or the kind",
	}}
}

test_no_lun if _paths({"core.FCVolumeSource": {"targetWWNs": ["a"]}}) == {["here", "lun"]}

test_no_dataset if _paths({"core.FlockerVolumeSource": {}}) == {["here"]}

test_chap_without_a_secret if _paths({"core.ISCSIVolumeSource": {"chapAuthSession": true}}) == {["here", "secretRef"]}

test_reserved_option if {
	value := {"core.FlexVolumeSource": {"options": {"k8s.io/a": "b", "notk8s.io/a": "b"}}}
	_paths(value) == {["here", "options", "k8s.io/a"]}
}

test_consistent if {
	value := {"core.AzureDiskVolumeSource": {"diskURI": "https://a"}, "core.FCVolumeSource": {"wwids": ["a"]}}
	_findings(value) == set()
}
