# METADATA
# title: One release has an object twice
# description: |
#   Server-side, as Helm 4 applies, one copy overwrites the other in silence. Client-side the install fails.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#         -- templates/a.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
#         -- templates/b.yaml --
#       - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
#       + {apiVersion: v1, kind: ConfigMap, metadata: {name: more-settings}}
package lib.crdpolicy.rules.helm.object_twice

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "object-twice"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": sprintf("%s renders this object too, and %s", [problem.detail, _outcomes[host.method].words]),
		"severity": _outcomes[host.method].severity,
		"fix": "keep one of the two, or give them different names",
	}
}

_outcomes := {
	"client": {"severity": "error", "words": "the install fails on the second"},
	"server": {"severity": "warning", "words": "Helm keeps only one; with --server-side=false or Helm 3 the install fails"},
}
