# METADATA
# title: A default is not allowed here
# description: |
#   v1beta1 takes no default at all. v1 takes none in the root's `apiVersion`, `kind` or `metadata`, nor for the values of
#   a map in an embedded resource's metadata.
# custom:
#   effect: rejected
#   triggers: [schema.default]
#   example:
#     target: k8s-1.16
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1beta1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           version: v1
#           validation:
#             openAPIV3Schema:
#               type: object
#               properties:
#                 size:
#                   type: integer
#       -           default: 3
package lib.crdpolicy.rules.crd.forbidden_default

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.stored_crd

findings contains schemas.fault(node, ["default"], "a v1beta1 CRD cannot have defaults", fix) if {
	not _takes_defaults
	some node in schemas.using("default")
	fix := "remove it, or move the CRD to apiextensions.k8s.io/v1, which needs 1.16"
}

findings contains schemas.fault(node, ["default"], sprintf("the root's %s cannot have defaults", [steps[0]]), "remove it") if {
	_takes_defaults
	some node in schemas.using("default")
	some root in crds.schemas
	steps := schemas.within_meta(node, root)
}

findings contains schemas.fault(node, ["default"], "the values of a map in a resource's metadata cannot have a default", "remove it") if {
	_takes_defaults
	some resource in schemas.embedded
	some node in schemas.using("default")
	steps := schemas.within_meta(node, resource)
	some i, "additionalProperties" in steps
	steps[i - 1] != "properties"
}

_takes_defaults if not crds.legacy

_takes_defaults if {
	crds.prunes
	stored_crd.has_defaults
}

_takes_defaults if {
	host.target.behaviours.schema_v1beta1_defaults
	crds.prunes
}
