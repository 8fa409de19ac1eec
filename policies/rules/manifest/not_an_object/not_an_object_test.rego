package lib.crdpolicy.rules.manifest.not_an_object_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.not_an_object

_messages(cause) := {finding.message | some finding in found} if {
	found := not_an_object.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": "why", "path": []}]}
}

test_its_own_cause if _messages("not-an-object") == {"why"}

test_a_list_without_items if _messages("no-items") == {"why"}

test_another_cause if _messages("other") == set()
