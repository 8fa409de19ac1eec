package lib.crdpolicy.rules.manifest.chart_kube_version_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.chart_kube_version

_messages(cause) := {finding.message | some finding in found} if {
	found := chart_kube_version.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": "why", "path": []}]}
}

test_its_own_cause if _messages("chart-kube-version") == {"why"}

test_another_cause if _messages("other") == set()
