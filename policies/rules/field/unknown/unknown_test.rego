package lib.crdpolicy.rules.field.unknown_test

import data.lib.crdpolicy.rules.field.unknown

_target := {
	"title": "Kubernetes 1.20", "minor": 20,
	"tables": {"losses": {"x.Spec.lock": "anyone can open it"}},
	"apis": {"v1": {"Box": {"state": "served", "type": "x.v1.Box"}}},
	"types": {
		"x.v1.Box": {"fields": {"apiVersion": {"type": "string"}, "kind": {"type": "string"}, "spec": {"type": "x.v1.Spec"}}},
		"x.v1.Spec": {
			"family": "x.Spec",
			"fields": {"size": {"type": "int32"}, "lid": {"type": "x.v1.Lid"}},
			"elsewhere": {"colour": {"since": "1.22"}, "handle": {"until": "1.13"}, "lock": {"since": "1.25", "gatedSince": "1.23"}},
		},
		"x.v1.Lid": {"fields": {"hinge": {"type": "string"}}},
	},
}

_findings(spec, behaviours) := found if {
	found := unknown.findings with input as {
		"object": {"apiVersion": "v1", "kind": "Box", "spec": spec},
		"target": object.union(_target, {"behaviours": behaviours}),
	}
}

_fixes(spec) := {finding.fix | some finding in _findings(spec, {})}

test_a_field_of_a_later_release if {
	_findings({"colour": "red"}, {}) == {{
		"path": ["spec", "colour"], "since": "1.22", "fix": "remove it, or require 1.22 or later",
		"message": "colour arrives in 1.22; the server drops it, and kubectl's validation refuses it",
	}}
}

test_a_field_of_an_earlier_release if {
	some finding in _findings({"handle": 1}, {})
	startswith(finding.message, "handle was removed after 1.13;")
}

test_a_gate_and_a_loss_are_named if {
	some finding in _findings({"lock": true}, {})
	startswith(finding.message, "lock arrives in 1.25 (behind a gate from 1.23);")
	endswith(finding.message, "; anyone can open it")
}

test_a_near_miss if _fixes({"sizes": 1}) == {"rename it to size"}

test_indented_too_little if _fixes({"hinge": "a"}) == {"move it under spec.lid"}

test_indented_too_much if _fixes({"lid": {"size": 1}}) == {"move it under spec"}

test_a_known_field if _fixes({"size": 1}) == set()

test_a_null_matters_only_to_strict_validation if {
	_fixes({"other": null}) == set()
	count(_findings({"other": null}, {"strict_field_validation": true})) == 1
}

test_old_servers_ignore_case if {
	some finding in _findings({"Size": 1}, {"keys_ignore_case": true})
	finding.effect == "client"
}
