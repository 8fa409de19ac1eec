package lib.crdpolicy.rules.pod.deprecated_annotation_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.deprecated_annotation
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := deprecated_annotation.findings with visit.nodes as {"core.Pod": {[
		[],
		{"metadata": {"annotations": {"a.kubernetes.io/web": "b"}}, "spec": value},
	]}}
		with host.target as {"tables": {"deprecated_pod_annotations": {"a.kubernetes.io/": _notice}}}
}

_notice := {"since": "1.19", "ignoredFrom": "1.27", "use": "the field", "field": "profile"}

test_alone if {
	_findings({"containers": [{"name": "web"}]}) == {{
		"path": ["metadata", "annotations", "a.kubernetes.io/web"],
		"message": "a.kubernetes.io/web is deprecated since 1.19, and has no effect from 1.27",
		"fix": "use the field",
	}}
}

test_beside_its_field if _findings({"containers": [{"name": "web", "securityContext": {"profile": {}}}]}) == set()
