package lib.crdpolicy.rules.manifest.chart_kube_version_test

import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.manifest.chart_kube_version

_messages(cause) := {finding.message | some finding in found} if {
	found := chart_kube_version.findings with host.facts as {"problems": [{"index": 0, "cause": cause, "detail": ">=1.25", "path": []}]}
		with host.target as {"title": "Kubernetes 1.9"}
}

test_its_own_cause if _messages("chart-kube-version") == {`the chart's kubeVersion ">=1.25" excludes Kubernetes 1.9`}

test_another_cause if _messages("other") == set()
