# METADATA
# title: The document is past a limit of size or nesting
# description: |
#   It is larger, deeper or more aliased than any object that a server takes, and was not read.
#   docs/inputs.md gives the limits.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#         metadata: {name: settings}
#       - a: &a [x, x, x, x, x, x, x, x, x, x]
#       - b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
#       - c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
#       - d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
#       - e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
#       - f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
#       - g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
#       - h: &h [*g, *g, *g, *g, *g, *g, *g, *g, *g, *g]
package lib.crdpolicy.rules.manifest.too_large

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "too-large"
	finding := {"path": problem.path, "problem": problem.index, "message": problem.detail, "fix": _fix}
}

_fix := "split the document, or leave the file out if it is no manifest"
