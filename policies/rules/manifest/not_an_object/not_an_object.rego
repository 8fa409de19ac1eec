# METADATA
# title: The document is not an object
# description: |
#   A manifest is a mapping with apiVersion and kind, or a list of such. This one is plain text or a number.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#       - Settings of the web tier
#       + # Settings of the web tier
#         ---
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
package lib.crdpolicy.rules.manifest.not_an_object

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "not-an-object"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix}
}

_fix := "remove it, or make it a comment"
