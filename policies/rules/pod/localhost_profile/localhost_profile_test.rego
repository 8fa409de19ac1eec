package lib.crdpolicy.rules.pod.localhost_profile_test

import data.lib.crdpolicy.rules.pod.localhost_profile
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := localhost_profile.findings with visit.nodes as {family: {[[], node]} | some family, node in value}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_no_profile if {
	_findings({"core.SeccompProfile": {"type": "Localhost"}}) == {{
		"path": ["localhostProfile"],
		"message": "type Localhost needs a localhostProfile",
		"fix": "name the profile",
	}}
}

test_stray_profile if {
	value := {"core.AppArmorProfile": {"type": "Unconfined", "localhostProfile": "a"}}
	_paths(value) == {["localhostProfile"]}
}

test_both if {
	value := {"core.SeccompProfile": {"type": "Localhost", "localhostProfile": "a"}}
	_findings(value) == set()
}
