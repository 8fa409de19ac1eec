# METADATA
# title: A resource is applied before its CRD can be there
# description: |
#   Flux applies a Kustomization whole or not at all. If the CRD of one of its resources comes with something that it holds
#   itself, or that depends on it, neither is ever applied. Where the two are only unordered, a retry succeeds.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.crd_comes_later]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- clusters/production/pools.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: pools, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#           path: ./pools
#       +   dependsOn: [{name: crds}]
#         -- clusters/production/crds.yaml --
#         apiVersion: kustomize.toolkit.fluxcd.io/v1
#         kind: Kustomization
#         metadata: {name: crds, namespace: flux-system}
#         spec:
#           sourceRef: {kind: GitRepository, name: flux-system}
#           path: ./crds
#       -   dependsOn: [{name: pools}]
#         -- crds/crd.yaml --
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
#         -- pools/pool.yaml --
#         {apiVersion: example.com/v1, kind: Pool, metadata: {name: main, namespace: shop}}
package lib.crdpolicy.rules.gitops.crd_comes_later

import data.lib.crdpolicy.host

findings contains finding if {
	owner := host.facts.crd_comes_later
	finding := {
		"path": ["kind"],
		"message": sprintf("its CRD comes with %s, which is not applied until this object is", [owner]),
		"fix": "move it to a Kustomization that depends on the one with the CRD; name a CRD that is there already with --crds",
	}
}
