# METADATA
# title: The keys of a map list are not usable
# description: |
#   A list of type `map` holds objects, and names some of their scalar properties as keys, each once. From 1.18 a key must
#   be required or have a default, and cannot be nullable. No other list has keys.
# custom:
#   effect: rejected
#   triggers: [schema.x-kubernetes-list-type, schema.x-kubernetes-list-map-keys]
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
#                     ports:
#                       type: array
#                       x-kubernetes-list-type: map
#                       x-kubernetes-list-map-keys: [name]
#                       items:
#                         type: object
#       +                 required: [name]
#                         properties:
#                           name: {type: string}
package lib.crdpolicy.rules.crd.list_map_keys

import data.lib.crdpolicy.host
import data.lib.crdpolicy.keywords
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.words

findings contains schemas.fault(node, [_keys], "only a list of type map has keys", "set x-kubernetes-list-type: map, or remove them") if {
	some node in schemas.using(_keys)
	object.get(node.value, "x-kubernetes-list-type", "") != "map"
}

findings contains schemas.fault(node, [_keys], "a list of type map needs keys", "name the properties that tell its items apart") if {
	some node in _lists
	not keywords.said(node.value, _keys)
}

findings contains schemas.fault(node, ["items"], "the items of a map list must be objects", "use the list type set or atomic") if {
	some node in _lists
	object.get(node.value, ["items", "type"], "") != "object"
}

findings contains schemas.fault(node, [_keys, i], "this key is already listed", "remove it") if {
	some node in _lists
	count(node.value[_keys]) > 1
	some i in shape.repeats(node.value[_keys])
}

findings contains schemas.fault(node, [_keys, i], sprintf("the key %s %s", [words.quote(key), fault]), fix) if {
	some node in _lists
	items := node.value.items
	items.type == "object"
	some i, key in node.value[_keys]
	[fault, fix] := _fault(object.get(items, ["properties", key], "absent"), {name | some name in items.required; name == key})
}

_keys := "x-kubernetes-list-map-keys"

_lists := [node | some node in schemas.using("x-kubernetes-list-type"); node.value["x-kubernetes-list-type"] == "map"]

_fault(property, requirements) := ["is not a property of the items", "name a declared property"] if {
	property == "absent"
} else := ["is not a scalar", "choose a string, a number or a boolean"] if {
	property.type in {"array", "object"}
} else := ["is nullable", "remove nullable from it"] if {
	host.target.behaviours.schema_certain_list_keys
	property.nullable == true
	not stored_crd.has_uncertain_key
} else := ["may be absent from an item", "add it to the items' required, or give it a default"] if {
	host.target.behaviours.schema_certain_list_keys
	requirements == set()
	not keywords.said(property, "default")
	not stored_crd.has_uncertain_key
}
