# METADATA
# title: A list repeats an item or a key
# description: |
#   From 1.18 the items of a list of type `set`, and the keys of a list of type `map`, must differ once defaults are
#   filled in.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.duplicates]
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
#                     zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
#       - zones: [a, b, a]
#       + zones: [a, b]
package lib.crdpolicy.rules.resource.duplicate_item

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch
import data.lib.crdpolicy.words

findings contains {"path": item.path, "message": _message(item), "fix": "remove it, or merge it with the earlier one"} if {
	some item in host.facts.duplicates
}

_message(item) := sprintf("%s has the same %s as an earlier item", [mismatch.name(item.path), words.all_of(keys)]) if {
	keys := [sprintf("%s %s", [key, words.quote(value)]) | some key, value in item.keys]
	keys != []
} else := sprintf("%s repeats an earlier item", [mismatch.name(item.path)])
