# METADATA
# title: A GitOps object names something that is not there
# description: |
#   A `path` that its repository lacks, a source, dependency or ConfigMap that the cluster is not given, a version that does not
#   exist, or objects that wait for each other. What a bootstrap or an operator may have made is not reported.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- clusters/production/apps.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: apps, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#       -   path: ./aps
#       +   path: ./apps
#         -- apps/settings.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}
package lib.crdpolicy.rules.gitops.broken_reference

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "broken-reference"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": problem.detail,
		"fix": "correct the name, or add what it names",
	}
}
