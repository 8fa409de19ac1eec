package lib.crdpolicy.rules.pod.init_annotation_test

import data.lib.crdpolicy.rules.pod.init_annotation
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := init_annotation.findings with visit.nodes as {"core.Pod": {[[], {"metadata": {"annotations": {value: "[]"}}}]}}
}

test_init_containers if {
	_findings("pod.beta.kubernetes.io/init-containers") == {{
		"path": ["metadata", "annotations", "pod.beta.kubernetes.io/init-containers"],
		"message": "the server silently drops the annotation pod.beta.kubernetes.io/init-containers",
		"fix": "use initContainers",
		"silent": true,
	}}
}

test_other_annotation if _findings("kubectl.kubernetes.io/default-container") == set()
