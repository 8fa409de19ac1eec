# METADATA
# title: The schema's root has a keyword that the status subresource rules out
# description: |
#   The server validates `status` apart from the rest, so beside that subresource the root may have only keywords that
#   survive the split. Kubernetes 1.11 allows just `properties`, `required` and `description`, and so refuses the `type:
#   object` that generators write. No release allows junctors, `enum`, `default`, `additionalProperties` or a limit on the
#   number of properties there.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceSubresources.status, apiextensions.CustomResourceDefinitionSpec.validation]
#   example:
#     target: k8s-1.11
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1beta1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           version: v1
#           subresources: {status: {}}
#           validation:
#             openAPIV3Schema:
#       -       type: object
#               properties:
#                 spec: {type: object}
package lib.crdpolicy.rules.crd.status_root_schema

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas

findings contains object.union(schemas.fault(root, [keyword], message, fix), _later(keyword)) if {
	host.target.behaviours.narrow_schema_root
	some root in _restricted
	some keyword in (_keywords(root) - {"properties", "required", "description"})
	message := sprintf(
		"with the status subresource, %s allows only properties, required and description at the schema root%s",
		[host.target.title, _allowed_from(keyword)],
	)
	fix := sprintf("remove %s from the schema root", [keyword])
}

findings contains schemas.fault(root, [keyword], message, "move it below the root, or remove it") if {
	not host.target.behaviours.narrow_schema_root
	some root in _restricted
	some keyword in _keywords(root)
	not keyword in _wide.keywords
	message := sprintf("with the status subresource, the schema root cannot have %s", [keyword])
}

# Where the schema must be structural, crd/invalid-type says this.
findings contains schemas.fault(root, ["type"], "with the status subresource, the schema root must be an object", "use object") if {
	not host.target.behaviours.narrow_schema_root
	not schemas.must_be_structural
	some root in _restricted
	root.value.type != "object"
	keywords.said(root.value, "type")
}

findings contains schemas.fault(root, [keyword], message, sprintf("remove %s from the schema root", [keyword])) if {
	host.target.behaviours.bare_schema_root
	some root in crds.schemas
	some keyword in (_keywords(root) - {"properties"})
	message := sprintf("with the gate CustomResourceSubresources, %s allows only properties at the schema root", [host.target.title])
}

_wide := host.target.tables.status_root

_keywords(root) := {keyword | some keyword, _ in root.value; keywords.said(root.value, keyword)}

# A schema that the versions share is restricted as soon as one of them has the subresource.
_restricted contains root if {
	some root in crds.schemas
	some i, owner in array.concat(crds.versions, [crds.spec])
	owner.subresources.status
	_applies(root, i)
}

_applies(root, _) if root.path[1] == "validation"

_applies(root, i) if i in {root.path[2], count(crds.versions)}

_applies(_, _) if crds.shared("schema")

_later(keyword) := {"since": _wide.widened, "mend": "remove-root-type"} if {
	keyword == "type"
} else := {"since": _wide.widened} if {
	keyword in _wide.keywords
} else := {}

_allowed_from(keyword) := "" if {
	not keyword in _wide.keywords
} else := sprintf("; %s is allowed from %s", [keyword, patch]) if {
	patch := host.target.fixedIn.narrow_schema_root
} else := sprintf("; %s is allowed from %s", [keyword, _wide.widened])
