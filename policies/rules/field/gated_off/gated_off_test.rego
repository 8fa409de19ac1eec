package lib.crdpolicy.rules.field.gated_off_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.field.gated_off
import data.lib.crdpolicy.visit

_findings(field, value) := found if {
	fault := {"path": ["spec", "size"], "type": "x.v1.Spec", "field": "size", "value": value}
	target := {"title": "Kubernetes 1.20", "types": {"x.v1.Spec": {"fields": {"size": field}}}}
	found := gated_off.findings with visit.faults as {"gated": {fault}}
		with host.target as object.union(target, _tables)
}

_tables := {"gatesOnFrom": {"Sizes": "1.22"}}

test_words_the_fault if {
	_findings({"gatedOff": "Sizes"}, 1) == {{
		"path": ["spec", "size"],
		"effect": "dropped",
		"silent": true,
		"message": "Kubernetes 1.20 silently drops size: the gate Sizes is off by default until 1.22",
		"fix": "remove it, require 1.22 or later, or pass --feature-gates Sizes=true if the cluster has the gate on",
		"since": "1.22",
	}}
}

test_some_gates_refuse if {
	some finding in _findings({"gatedOff": "Other", "gateRefuses": true}, 1)
	[finding.effect, finding.message] == ["rejected", "Kubernetes 1.20 refuses size: the gate Other is off"]
}

test_no_fault if gated_off.findings == set() with visit.faults as {}

test_unvalidated_template if {
	some finding in _findings({"gatedOff": "Other", "gateRefuses": true}, 1) with visit.nodes as {"apps.StatefulSetTemplate": {[[], {}]}}
	[finding.effect, finding.message] == ["hazard", "Kubernetes 1.20 refuses each pod with size: the gate Other is off"]
}
