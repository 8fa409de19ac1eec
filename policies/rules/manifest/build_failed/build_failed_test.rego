package lib.crdpolicy.rules.manifest.build_failed_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.build_failed

_messages(cause) := {finding.message | some finding in found} if {
	found := build_failed.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": "why", "path": []}]}
}

test_its_own_cause if _messages("build-failed") == {"why"}

test_another_cause if _messages("other") == set()
