# METADATA
# title: A version has no schema
# description: |
#   In v1 every version needs one, served or not. In v1beta1 every served version does once `preserveUnknownFields` is
#   false.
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
#             - name: v1
#               served: true
#               storage: true
#       +       schema:
#       +         openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
package lib.crdpolicy.rules.crd.missing_schema

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd

findings contains shape.fault(["spec", "versions", i], ["schema", "openAPIV3Schema"], "in v1 every version needs a schema", _fix) if {
	not crds.legacy
	some i, version in crds.versions
	not version.schema.openAPIV3Schema
	not _may_stay_without(version)
}

findings contains shape.fault(["spec"], ["preserveUnknownFields"], message, "add a schema, or remove preserveUnknownFields") if {
	crds.legacy
	crds.prunes
	not crds.spec.validation.openAPIV3Schema
	_serves_without_schema
	message := "a CRD that prunes unknown fields needs a schema for every served version"
}

_may_stay_without(version) if {
	stored_crd.lacks_schema
	not version.served
}

_may_stay_without(_) if {
	stored_crd.lacks_schema
	not crds.prunes
}

_serves_without_schema if crds.versions == []

_serves_without_schema if {
	some version in crds.versions
	version.served
	not version.schema.openAPIV3Schema
}

_fix := "move spec.validation into each version, as schema" if {
	host.object.spec.validation
} else := "add one; {type: object, x-kubernetes-preserve-unknown-fields: true} takes any content"
