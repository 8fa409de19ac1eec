package lib.crdpolicy.rules.pod.host_port_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.pod.host_port
import data.lib.crdpolicy.visit

_findings(value) := found if {
	found := host_port.findings with visit.nodes as {
		"core.PodSpec": {[[], {"hostNetwork": value.hostNetwork}]},
		"core.ContainerPort": {[[list, index, "ports", 0], port] | some list, ports in value; some index, port in ports},
	}
}

_paths(value) := {finding.path | some finding in _findings(value)}

test_differs if {
	value := {"hostNetwork": true, "containers": [{"containerPort": 80, "hostPort": 81}]}
	_findings(value) == {{
		"path": ["containers", 0, "ports", 0, "hostPort"],
		"message": "with hostNetwork, hostPort 81 must equal containerPort 80",
		"fix": "remove hostPort",
	}}
}

test_taken if {
	value := {"hostNetwork": false, "containers": [{"hostPort": 53}, {"hostPort": 53, "protocol": "TCP"}]}
	_paths(value) == {["containers", 1, "ports", 0]}
}

test_taken_by_default if {
	value := {"hostNetwork": true, "containers": [{"containerPort": 80}, {"containerPort": 80}]}
	_paths(value) == {["containers", 1, "ports", 0]} with host.object as {"kind": "Pod"}
}

test_template_gets_no_default if {
	value := {"hostNetwork": true, "containers": [{"containerPort": 80}, {"containerPort": 80}]}
	_findings(value) == set()
}

test_other_protocols if {
	value := {
		"hostNetwork": false,
		"containers": [{"hostPort": 53}, {"hostPort": 53, "protocol": "UDP"}, {"hostPort": 53, "protocol": "SCTP"}],
	}
	_findings(value) == set()
}

test_init_containers_take_turns if {
	value := {"hostNetwork": false, "initContainers": [{"hostPort": 53}, {"hostPort": 53}]}
	_findings(value) == set()
}
