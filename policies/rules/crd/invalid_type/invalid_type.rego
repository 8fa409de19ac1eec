# METADATA
# title: The schema names a type that the server refuses
# description: |
#   v1 takes only `string`, `number`, `integer`, `boolean`, `array` and `object`. No version takes `null`. The root of a
#   structural schema is an object, and no root may be nullable.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceValidation]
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
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#       -             size: {type: int}
#       +             size: {type: integer}
package lib.crdpolicy.rules.crd.invalid_type

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.words

findings contains schemas.fault(node, ["type"], "a CRD's schema cannot have the type null", "use nullable: true") if {
	some node in schemas.using("type")
	node.value.type == "null"
}

findings contains schemas.fault(node, ["type"], sprintf("%s is not a type", [words.quote(name)]), _fix(lower(name))) if {
	not stored_crd.has_invalid_type
	not crds.legacy
	some node in schemas.using("type")
	name := node.value.type
	is_string(name)
	not name in (_names | {"null"})
}

findings contains schemas.fault(root, ["nullable"], "the schema root cannot be nullable", "remove it") if {
	some root in crds.schemas
	keywords.on(root.value, "nullable")
}

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(root, ["type"], "the root of a structural schema must be an object", "use object") if {
	some root in crds.schemas
	root.value.type in (_names - {"object"})
}

_names := {"array", "boolean", "integer", "number", "object", "string"}

_fix(name) := sprintf("use %s", [meant]) if {
	some meant in _names
	startswith(meant, name)
} else := sprintf("use %s", [words.either(_names)])
