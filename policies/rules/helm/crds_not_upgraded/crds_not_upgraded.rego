# METADATA
# title: An upgrade leaves crds/ alone
# description: |
#   Helm creates the CRDs in `crds/` on the first install, and never changes or adds one. The release's resources meet the
#   old schema, and one of a new kind fails.
# custom:
#   effect: hazard
#   needs: facts
#   operations: [create, update]
#   triggers: [facts.delivery, facts.crd_not_installed]
#   example:
#     target: k8s-1.34
#     before: |
#       -- Chart.yaml --
#       {apiVersion: v2, name: web, version: 1.0.0}
#       -- crds/crd.yaml --
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
#     diff: |2
#         -- Chart.yaml --
#         {apiVersion: v2, name: web, version: 1.0.0}
#         -- crds/crd.yaml --
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#       -   names: {plural: pools, kind: Pool, shortNames: [pl]}
#       +   names: {plural: pools, kind: Pool}
#           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
package lib.crdpolicy.rules.helm.crds_not_upgraded

import data.lib.crdpolicy.host

findings contains finding if {
	delivery := host.facts.delivery
	delivery.upgrade
	_is_skipped(delivery)
	finding := {
		"path": ["metadata", "name"],
		"message": sprintf("an upgrade does not %s what is in crds/", [host.operation]),
		"fix": _fix,
	}
}

findings contains finding if {
	file := host.facts.crd_not_installed
	finding := {
		"path": ["kind"],
		"effect": "client",
		"message": sprintf("the upgrade fails on this kind, since it does not create %s", [file]),
		"fix": _fix,
	}
}

_is_skipped(delivery) if delivery.install_only

_is_skipped(delivery) if {
	delivery.create_only
	host.operation == "update"
	delivery.old.in_crds
}

_fix := "apply the CRDs before the upgrade, and name them with --crds; under Flux, set spec.upgrade.crds to CreateReplace"
