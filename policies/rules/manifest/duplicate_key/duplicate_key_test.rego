package lib.crdpolicy.rules.manifest.duplicate_key_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.duplicate_key

_messages(cause) := {finding.message | some finding in found} if {
	found := duplicate_key.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": "why", "path": []}]}
}

test_its_own_cause if _messages("duplicate-key") == {"why"}

test_another_cause if _messages("other") == set()
