# METADATA
# title: A resource is in the templates of the release that brings its CRD
# description: |
#   Helm looks up the kind of every template before it creates any, so the first install fails.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.problems]
#   example:
#     target: k8s-1.34
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#       - -- templates/crd.yaml --
#       + -- crds/crd.yaml --
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
#         -- templates/pool.yaml --
#         {apiVersion: example.com/v1, kind: Pool, metadata: {name: main}}
package lib.crdpolicy.rules.helm.crd_in_release

import data.lib.crdpolicy.host

findings contains finding if {
	not host.facts.established
	some problem in host.facts.problems
	problem.cause == "crd-in-release"
	finding := {
		"path": problem.path,
		"problem": problem.index,
		"message": sprintf("Helm cannot install it: the server does not know its kind until %s is created", [problem.detail]),
		"fix": "move the CRD to crds/ or to a chart of its own, or make this a post-install hook; name a CRD that is there already with --crds",
	}
}
