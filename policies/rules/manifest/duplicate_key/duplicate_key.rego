# METADATA
# title: A key occurs twice in one mapping
# description: |
#   kubectl keeps the last value and loses the other without a word; kustomize and Flux refuse the file.
# custom:
#   effect: hazard
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
#         data:
#       -   mode: fast
#           mode: safe
package lib.crdpolicy.rules.manifest.duplicate_key

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "duplicate-key"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix}
}

_fix := "keep one of the two"
