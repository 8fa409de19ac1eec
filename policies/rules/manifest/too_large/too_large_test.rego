package lib.crdpolicy.rules.manifest.too_large_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.too_large

_messages(cause) := {finding.message | some finding in found} if {
	found := too_large.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": "why", "path": []}]}
}

test_its_own_cause if _messages("too-large") == {"why"}

test_another_cause if _messages("other") == set()
