# METADATA
# title: An operator owns a CRD that its bundle lacks
# description: |
#   The Operator Lifecycle Manager does not install a ClusterServiceVersion until each CRD that it owns is there, in that version.
# custom:
#   effect: client
#   needs: facts
#   triggers: [facts.unbundled]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
#         ---
#         apiVersion: operators.coreos.com/v1alpha1
#         kind: ClusterServiceVersion
#         metadata: {name: pools.v1.0.0}
#         spec:
#           customresourcedefinitions:
#       -     owned: [{name: pools.example.com, kind: Pool, version: v2}]
#       +     owned: [{name: pools.example.com, kind: Pool, version: v1}]
package lib.crdpolicy.rules.openshift.unbundled_crd

import data.lib.crdpolicy.host

findings contains finding if {
	some entry in host.facts.unbundled
	owned := host.object.spec.customresourcedefinitions.owned[entry.index]
	finding := {
		"path": ["spec", "customresourcedefinitions", "owned", entry.index],
		"severity": _severities[entry.alone],
		"message": sprintf("the bundle has no CRD %v with the kind %v and the version %v", [owned.name, owned.kind, owned.version]),
		"fix": "put the CRD beside this file and check the whole folder, or correct the entry",
	}
}

_severities := {true: "warning", false: "error"}
