# METADATA
# title: The file does not parse
# description: |
#   kubectl cannot read this document as YAML or JSON. The other documents and files are still checked.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#       - metadata: {name: settings
#       + metadata: {name: settings}
package lib.crdpolicy.rules.manifest.syntax

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "syntax"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix}
}

_fix := "correct the syntax on this line or just above it"
