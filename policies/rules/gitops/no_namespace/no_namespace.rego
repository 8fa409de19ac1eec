# METADATA
# title: An object has no namespace under Flux
# description: |
#   Unlike kubectl, Flux has no default namespace, and fails the whole Kustomization.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.delivery]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- clusters/production/apps.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: apps, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#           path: ./apps
#       +   targetNamespace: shop
#         -- apps/settings.yaml --
#         {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
package lib.crdpolicy.rules.gitops.no_namespace

import data.lib.crdpolicy.host

findings contains finding if {
	host.facts.delivery.homeless
	finding := {
		"path": ["metadata", "namespace"],
		"message": sprintf("it has no namespace, and %s gives it none", [host.facts.delivery.owner]),
		"fix": "set metadata.namespace, the namespace of its kustomization, or spec.targetNamespace",
	}
}
