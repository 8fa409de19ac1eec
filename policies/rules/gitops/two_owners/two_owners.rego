# METADATA
# title: Two owners give one object different contents
# description: |
#   Each Kustomization or Application undoes what the other applied, and the first to be removed deletes the object.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- clusters/production/a.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: a, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#           path: ./a
#         -- clusters/production/b.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: b, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#           path: ./b
#         -- a/settings.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {mode: fast}}
#         -- b/settings.yaml --
#       - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {mode: slow}}
#       + {apiVersion: v1, kind: ConfigMap, metadata: {name: more, namespace: shop}, data: {mode: slow}}
package lib.crdpolicy.rules.gitops.two_owners

import data.lib.crdpolicy.host

findings contains finding if {
	some problem in host.facts.problems
	problem.cause == "two-owners"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": problem.detail,
		"fix": "leave the object to one of them",
	}
}
