package lib.crdpolicy.rules.change.limit_tightened_test

import data.lib.crdpolicy.changes_test
import data.lib.crdpolicy.rules.change.limit_tightened

_findings(old, new) := found if {
	change := changes_test.of_field(old, new)
	found := limit_tightened.findings with input as change
}

_messages(old, new) := {finding.message | some finding in _findings(old, new)}

test_made_exclusive if {
	found := _messages({"type": "number", "maximum": 1}, {"type": "number", "maximum": 1, "exclusiveMaximum": true})
	found == {"x in v1 changes maximum from 1 to 1 (exclusive), so values that it took are refused"}
}

test_introduced if {
	found := _messages({"type": "string"}, {"type": "string", "maxLength": 5})
	found == {"x in v1 gains maxLength 5, so values that it took are refused"}
}

test_moved_out_of_all_of if _findings({"type": "integer", "allOf": [{"minimum": 1}]}, {"type": "integer", "minimum": 1}) == set()

test_loosened if _findings({"type": "string", "maxLength": 5}, {"type": "string", "maxLength": 6}) == set()
