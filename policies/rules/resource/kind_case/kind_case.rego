# METADATA
# title: The kind differs from its CRD's in case
# description: A kind must be spelled exactly as in the CRD's `spec.names.kind`.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.kind_meant]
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
#                     size: {type: integer}
#         ---
#         apiVersion: example.com/v1
#       - kind: pool
#       + kind: Pool
#         metadata: {name: main}
package lib.crdpolicy.rules.resource.kind_case

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	kind := host.facts.kind_meant
	finding := {
		"path": ["kind"],
		"message": sprintf("the CRD spells the kind %s, not %s", [words.quote(kind), words.quote(host.object.kind)]),
		"fix": sprintf("write %s", [kind]),
	}
}
