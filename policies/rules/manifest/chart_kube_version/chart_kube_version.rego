# METADATA
# title: The chart excludes this release
# description: |
#   Helm refuses to install a chart whose `kubeVersion` does not admit the cluster's version.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- Chart.yaml --
#         apiVersion: v2
#         name: web
#         version: 1.0.0
#       - kubeVersion: ">=1.25.0-0 <1.31.0-0"
#       + kubeVersion: ">=1.25.0-0"
#         -- templates/settings.yaml --
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
package lib.crdpolicy.rules.manifest.chart_kube_version

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "chart-kube-version"
	message := sprintf("the chart's kubeVersion %q excludes %s", [problem.detail, host.target.title])
	finding := {"path": problem.path, "problem": problem.index, "message": message, "fix": _fix}
}

_fix := "use a version of the chart that supports this release, or widen kubeVersion"
