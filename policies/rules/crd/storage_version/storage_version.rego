# METADATA
# title: The CRD does not have exactly one storage version
# description: |
#   Of the entries of `spec.versions`, one and only one must have `storage: true`. None has to be served.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceDefinitionSpec]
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
#           versions:
#       -     - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#       +     - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.crd.storage_version

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape

findings contains shape.fault(["spec"], ["versions"], "the CRD has no version", "list one in spec.versions, with storage: true") if {
	host.target.behaviours.resource_version_lists
	crds.versions == []
	object.get(crds.spec, "version", "") == ""
}

findings contains shape.fault(["spec"], ["versions"], "no version is the storage version", "set storage: true on one") if {
	crds.versions != []
	_stored == []
}

findings contains shape.fault(["spec", "versions", i], ["storage"], "only one version can be used for storage", "set storage: false") if {
	some i in array.slice(_stored, 1, count(_stored))
}

_stored := [i | some i, version in crds.versions; version.storage]
