# METADATA
# title: Helm or kustomize cannot build this
# description: |
#   The tool itself fails on a mistake in the chart or kustomization, such as a template's syntax or a patch with no object.
#   A build that goes past its budget of time or memory is stopped, and reported here too.
#   What only needs the network or a value that was not given is listed as unchecked instead.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- kustomization.yaml --
#       - resources: [setings.yaml]
#       + resources: [settings.yaml]
#         -- settings.yaml --
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
package lib.crdpolicy.rules.manifest.build_failed

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fixes[problem.cause]}
}

_fixes := {
	"build-failed": "correct it; helm template, kustomize build or flux build shows the same error",
	"build-stopped": "look for a loop, or a template that renders itself; buildTimeout in the settings gives more time",
}
