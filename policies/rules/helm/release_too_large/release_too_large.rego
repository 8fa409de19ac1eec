# METADATA
# title: The record of the release does not fit a Secret
# description: |
#   Helm stores the chart's files, its values and all that it rendered in one Secret, packed. A Secret holds 1 MiB.
#   A stray file in the chart's folder is the usual cause.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#         -- templates/settings.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
#       - # {{ range until 25000 }}{{ toString . | sha256sum }}{{ end }}
package lib.crdpolicy.rules.helm.release_too_large

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "release-too-large"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": sprintf("Helm cannot store the release, whose record may have 1048576 bytes and has %s", [problem.detail]),
		"fix": "list the files that the chart does not need in .helmignore, or move large CRDs to a chart of their own",
	}
}
