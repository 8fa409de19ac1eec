# METADATA
# title: Helm leaves out a document whose hook it does not know
# description: |
#   The install succeeds without the object. Helm 2's `crd-install` is the usual case.
# custom:
#   effect: hazard
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#         -- templates/settings.yaml --
#         apiVersion: v1
#         kind: ConfigMap
#         metadata:
#           name: settings
#       -   annotations: {helm.sh/hook: before-install}
#       +   annotations: {helm.sh/hook: pre-install}
package lib.crdpolicy.rules.helm.unknown_hook

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "unknown-hook"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": sprintf("Helm knows no hook %s, and does not send this object", [problem.detail]),
		"fix": "name a hook that Helm has, such as pre-install, or put a CRD in crds/",
	}
}
