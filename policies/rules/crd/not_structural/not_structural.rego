# METADATA
# title: The v1beta1 schema is not structural
# description: |
#   The server takes the CRD, and sets the condition `NonStructuralSchema`. `kubectl explain`, pruning and conversion do
#   not work for it, and v1 refuses the schema, so it stands in the way of 1.22. The finding is at the first fault;
#   evaluating the CRD as v1 lists all.
# custom:
#   effect: hazard
#   triggers:
#     - apiextensions.CustomResourceDefinition.apiVersion~v1beta1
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
#       +       type: object
#               properties:
#                 spec: {type: object}
package lib.crdpolicy.rules.crd.not_structural

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.rules.crd.additional_properties
import data.lib.crdpolicy.rules.crd.forbidden_keyword
import data.lib.crdpolicy.rules.crd.invalid_pattern
import data.lib.crdpolicy.rules.crd.invalid_type
import data.lib.crdpolicy.rules.crd.junctor
import data.lib.crdpolicy.rules.crd.missing_type
import data.lib.crdpolicy.rules.crd.object_metadata
import data.lib.crdpolicy.schemas

findings contains finding if {
	host.target.behaviours.resource_structural_schemas
	crds.legacy
	not schemas.must_be_structural
	[_, first] := min({[fault.path, fault] | some fault in _faults})
	finding := {
		"path": first.path,
		"message": sprintf("the schema is not structural, which blocks the move to v1: %s%s", [first.message, _others(count(_faults) - 1)]),
		"fix": first.fix,
	}
}

_faults := union({
	additional_properties.unstructural,
	forbidden_keyword.unstructural,
	invalid_pattern.unstructural,
	invalid_type.unstructural,
	junctor.unstructural,
	missing_type.unstructural,
	object_metadata.unstructural,
})

_others(n) := sprintf(" (and %d more)", [n]) if {
	n > 0
} else := ""
