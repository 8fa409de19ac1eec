# METADATA
# title: No release knows this keyword of a schema
# description: |
#   The server stores the CRD without it, so it restricts nothing. kubectl's validation and server-side apply refuse the CRD
#   first, except below `items` and `additionalProperties`, where nothing tells of the loss.
# custom:
#   effect: dropped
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
#                     mode:
#                       type: string
#       -               const: fast
#       +               enum: [fast]
package lib.crdpolicy.rules.crd.unknown_keyword

import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schema_visit
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.spelling
import data.lib.crdpolicy.words

findings contains _finding(node, node.path, keyword, object.keys(keywords.types)) if {
	some keyword, nodes in schema_visit.uses
	not keywords.types[keyword]
	some node in nodes
	_matters(node.value[keyword])
}

findings contains _finding(inner.node, inner.path, name, object.keys(inner.types)) if {
	some inner in schemas.inner_mappings
	some name, value in inner.value
	not inner.types[name]
	_matters(value)
}

# Before the server took validation over, kubectl passed over keys without a value.
_matters(value) if value != null

_matters(_) if host.target.behaviours.strict_field_validation

_finding(node, path, key, known) := _dropped(node, array.concat(path, [key]), key, known) if {
	not _read_as(node, key, known)
} else := {
	"path": array.concat(path, [key]),
	"effect": "client",
	"message": sprintf("%s reads %s as %s, but kubectl's validation refuses it", [host.target.title, key, _read_as(node, key, known)]),
	"fix": sprintf("write %s", [_read_as(node, key, known)]),
} if {
	not node.opaque
}

_read_as(node, key, known) := [name | some name in known; lower(name) == lower(key)][0] if keywords.ignore_case(node)

_dropped(node, path, key, known) := object.union(schemas.unknown_grade(node), {
	"path": path,
	"message": sprintf("unknown keyword %s; %s", [words.quote(key), schemas.fate(node)]),
	"fix": _fix(key, known),
})

_fix(key, known) := fix if {
	fix := {"const": "use an enum of one value", "examples": "use example"}[key]
} else := sprintf("rename it to %s", [meant]) if {
	meant := spelling.nearest(key, known)
} else := "remove it or, if it is a field of the resource, move it under properties"
