# METADATA
# title: The schema redefines apiVersion, kind or metadata
# description: |
#   In a structural schema, a resource's `apiVersion` and `kind` are strings and its `metadata` is an object. The root's
#   `metadata` may restrict `name` and `generateName` and say nothing else, not even a description.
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
#                     metadata:
#                       type: object
#       -               description: Standard object metadata.
package lib.crdpolicy.rules.crd.object_metadata

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas

findings contains fault if some fault in schemas.if_structural(unstructural)

unstructural contains schemas.fault(resource, ["properties", name, "type"], message, sprintf("set type: %s", [type])) if {
	some resource in array.concat(crds.schemas, schemas.embedded)
	some name, type in {"apiVersion": "string", "kind": "string", "metadata": "object"}
	declared := resource.value.properties[name]
	object.get(declared, "type", "") != type
	_has_some_type(declared)
	message := sprintf("a resource's %s must have the type %s", [name, type])
}

unstructural contains schemas.fault(root, array.concat(["properties", "metadata"], steps), message, "remove it") if {
	some root in crds.schemas
	some steps in _beyond_names(root.value.properties.metadata)
	message := "the root's metadata may only restrict name and generateName; the server knows the rest"
}

# crd/forbidden-default refuses a default.
_beyond_names(metadata) := said | declared if {
	said := {[keyword] | some keyword in (keywords.substance(metadata) - {"type", "properties", "default"})}
	declared := {["properties", name] | some name, _ in metadata.properties; not name in {"name", "generateName"}}
}

# Otherwise crd/missing-type says so.
_has_some_type(schema) if {
	some keyword in ["type", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-int-or-string"]
	keywords.said(schema, keyword)
}
