# METADATA
# title: The document is past a limit of size or nesting
# description: |
#   It is larger, deeper or more aliased than any object that a server takes, and was not read.
#   docs/inputs.md gives the limits.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
package lib.crdpolicy.rules.manifest.too_large

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "too-large"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix}
}

_fix := "split the document, or leave the file out if it is no manifest"
