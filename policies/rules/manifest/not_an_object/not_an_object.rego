# METADATA
# title: The document is not an object
# description: |
#   A manifest is a mapping with apiVersion and kind, or a List of such. This one is plain text, a number,
#   or a List without the key `items`.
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
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fixes[problem.cause]}
}

_fixes := {
	"not-an-object": "remove it, or make it a comment",
	"no-items": "put its objects under items, or write items: []",
}
