# METADATA
# title: A list type or map type does not fit its node
# description: |
#   `x-kubernetes-list-type` is `atomic`, `set` or `map`, on an array. `x-kubernetes-map-type` is `atomic` or `granular`,
#   on an object. The items of a set are scalars or atomic, and from 1.18 the items of a set or map list cannot be
#   nullable.
# custom:
#   effect: rejected
#   triggers: [schema.x-kubernetes-list-type, schema.x-kubernetes-map-type]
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
#                     peers:
#                       type: array
#                       x-kubernetes-list-type: set
#                       items:
#                         type: object
#       +                 x-kubernetes-map-type: atomic
package lib.crdpolicy.rules.crd.merge_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.words

findings contains schemas.fault(node, [keyword], message, sprintf("use %s", [words.either(takes.values)])) if {
	some keyword, takes in _takes
	some node in schemas.using(keyword)
	not node.value[keyword] in takes.values
	is_string(node.value[keyword])
	message := sprintf("%s is not a value of %s", [words.quote(node.value[keyword]), keyword])
}

findings contains schemas.fault(node, [keyword], message, sprintf("move it to a node of type %s, or remove it", [takes.type])) if {
	some keyword, takes in _takes
	some node in schemas.using(keyword)
	object.get(node.value, "type", "") != takes.type
	message := sprintf("%s needs type: %s", [keyword, takes.type])
}

findings contains schemas.fault(node, ["items", _map_type], "the objects in a set must be atomic", _make_atomic) if {
	not stored_crd.has_granular_set
	some node in _sets
	node.value.items.type == "object"
	not _atomic_object(node.value.items)
}

findings contains schemas.fault(node, ["items", _list_type], "the lists in a set must be atomic", "use atomic") if {
	not stored_crd.has_granular_set
	some node in _sets
	node.value.items.type == "array"
	not node.value.items[_list_type] in {"atomic", null}
}

findings contains schemas.fault(node, ["items", "nullable"], message, "remove it") if {
	not stored_crd.has_uncertain_key
	host.target.behaviours.schema_certain_list_keys
	some node in schemas.using(_list_type)
	node.value.items.nullable == true
	node.value[_list_type] in {"set", "map"}
	message := sprintf("the items of a list of type %s cannot be nullable", [node.value[_list_type]])
}

_list_type := "x-kubernetes-list-type"

_map_type := "x-kubernetes-map-type"

_takes := {
	_list_type: {"type": "array", "values": ["atomic", "set", "map"]},
	_map_type: {"type": "object", "values": ["atomic", "granular"]},
}

_sets := [node | host.target.behaviours.schema_atomic_set_items; some node in schemas.using(_list_type); node.value[_list_type] == "set"]

_atomic_object(schema) if {
	schema[_map_type] == "atomic"
	not keywords.to_come(_map_type)
}

_make_atomic := "use the list type atomic or map; this release has no map types, and so no sets of objects" if {
	keywords.to_come(_map_type)
} else := "set x-kubernetes-map-type: atomic on the items, or use the list type map"
