package lib.crdpolicy.rules.pod.profile_annotation_test

import data.lib.crdpolicy.rules.pod.profile_annotation
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := profile_annotation.findings with visit.nodes as {"core.Pod": {[[], {"metadata": {"annotations": value}, "spec": _spec}]}}
}

_spec := {
	"securityContext": {"seccompProfile": {"type": "RuntimeDefault"}},
	"containers": [{"name": "a", "securityContext": {"appArmorProfile": {"type": "Localhost", "localhostProfile": "p"}}}],
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_unknown_container if {
	_findings({"container.apparmor.security.beta.kubernetes.io/b": "unconfined"}) == {{
		"path": ["metadata", "annotations", "container.apparmor.security.beta.kubernetes.io/b"],
		"message": `the pod has no container named "b"`,
		"fix": "end the key with the name of one of its containers",
	}}
}

test_other_apparmor_profile if {
	value := {"container.apparmor.security.beta.kubernetes.io/a": "localhost/q"}
	_paths(value) == {["metadata", "annotations", "container.apparmor.security.beta.kubernetes.io/a"]}
}

test_other_seccomp_profile if {
	value := {"seccomp.security.alpha.kubernetes.io/pod": "unconfined"}
	_paths(value) == {["metadata", "annotations", "seccomp.security.alpha.kubernetes.io/pod"]}
}

test_escaping_path if {
	value := {"container.seccomp.security.alpha.kubernetes.io/a": "localhost/../p"}
	_paths(value) == {["metadata", "annotations", "container.seccomp.security.alpha.kubernetes.io/a"]}
}

test_in_agreement if {
	value := {
		"seccomp.security.alpha.kubernetes.io/pod": "docker/default",
		"container.apparmor.security.beta.kubernetes.io/a": "localhost/p",
	}
	_findings(value) == set()
}
