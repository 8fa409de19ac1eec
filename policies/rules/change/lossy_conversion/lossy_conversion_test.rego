package lib.crdpolicy.rules.change.lossy_conversion_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.lossy_conversion

_findings(old, new) := found if {
	change := changes_test.of_spec(old, new)
	found := lossy_conversion.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

_version(name, field, storage) := changes_test.version(name, {
	"storage": storage,
	"schema": {"openAPIV3Schema": {"type": "object", "properties": {field: {"type": "string"}}}},
})

_alone := {"versions": [_version("v1", "a", true)]}

_moved := {"versions": [_version("v1", "a", false), _version("v2", "b", true)]}

_added := {"versions": [_version("v1", "a", true), _version("v2", "b", false)]}

_webhook := {"conversion": {"strategy": "Webhook"}}

_severities(old, new) := {finding.severity | some finding in _findings(old, new)}

test_a_new_storage_version if {
	_messages(_alone, _moved) == {"there is no a in v2, so objects of v1 lose data when they are stored"}
	_severities(_added, _moved) == {"error"}
}

test_a_new_served_version if _severities(_alone, _added) == {"warning"}

test_with_a_webhook if _findings(_alone, object.union(_moved, _webhook)) == set()

test_the_webhook_is_taken_away if _severities(object.union(_added, _webhook), _added) == {"error"}

test_versions_that_always_differed if _findings(_added, _added) == set()

test_the_same_fields if _findings(_alone, {"versions": [_version("v1", "a", false), _version("v2", "a", true)]}) == set()
