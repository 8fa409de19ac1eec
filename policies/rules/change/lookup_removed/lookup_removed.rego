# METADATA
# title: A short name, category or selectable field is removed
# description: |
#   No object is affected, but commands and clients that find objects that way fail.
# custom:
#   effect: hazard
#   needs: facts
#   operations: [update]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool, shortNames: [pl]}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   size: {type: integer}
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#       -   names: {plural: pools, kind: Pool}
#       +   names: {plural: pools, kind: Pool, shortNames: [pl]}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     size: {type: integer}
package lib.crdpolicy.rules.change.lookup_removed

import data.lib.crdpolicy.editions
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	some key, what in {"shortNames": "short name", "categories": "category"}
	some name in host.old.spec.names[key]
	not name in object.get(host.object, ["spec", "names", key], [])
	finding := {
		"path": ["spec", "names", key],
		"message": sprintf("the %s %s is removed, so kubectl no longer finds the objects by it", [what, words.quote(name)]),
		"fix": "keep it",
	}
}

findings contains finding if {
	host.target.gates.CustomResourceFieldSelectors
	some [old, new] in editions.lasting
	some field in (old.selectable - new.selectable)
	finding := {
		"path": array.concat(new.path, ["selectableFields"]),
		"message": sprintf("%v is no longer selectable in %s, so lists and watches that select by it fail", [field, new.name]),
		"fix": "keep it",
	}
}
