package lib.crdpolicy.rules.update.one_way_test

import data.lib.crdpolicy.rules.update.one_way

_found(asked) := [finding.message | some finding in found] if {
	found := one_way.findings with input as asked
}

_asked(kind, stored, result, change) := {
	"object": {"kind": kind},
	"facts": {"updates": [{"method": "client", "stored": {"spec": stored}, "result": {"spec": result}, "changes": [change]}]},
}

test_a_claim if {
	path := ["spec", "resources", "requests", "storage"]
	count(_found(_asked("PersistentVolumeClaim", {}, {}, {"path": path, "shrinks": true}))) == 1
	_found(_asked("PersistentVolumeClaim", {}, {}, {"path": path, "shrinks": false})) == []
}

test_tolerations if {
	change := {"path": ["spec", "tolerations"]}
	one := {"tolerations": [{"key": "a"}]}
	two := {"tolerations": [{"key": "a", "tolerationSeconds": 1}, {"key": "b"}]}
	_found(_asked("Pod", one, two, change)) == []
	count(_found(_asked("Pod", two, one, change))) == 1
}

test_an_address if {
	change := {"path": ["spec", "clusterIP"], "old": "10.0.0.1", "new": "None"}
	count(_found(_asked("Service", {"type": "ClusterIP"}, {"type": "ClusterIP"}, change))) == 1
	_found(_asked("Service", {"type": "ExternalName"}, {"type": "ClusterIP"}, change)) == []
}
