# METADATA
# title: The CRD's defaults make the resource too big to store
# description: |
#   Defaults are filled in within other defaults, so lists of them multiply.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.oversized]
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
#                     a:
#                       type: array
#       -               default: &many [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}]
#       +               default: &many []
#                       items:
#                         type: object
#                         properties:
#                           a:
#                             type: array
#                             default: *many
#                             items:
#                               type: object
#                               properties:
#                                 a:
#                                   type: array
#                                   default: *many
#                                   items:
#                                     type: object
#                                     properties:
#                                       a:
#                                         type: array
#                                         default: *many
#                                         items:
#                                           type: object
#                                           properties:
#                                             a:
#                                               type: array
#                                               default: *many
#                                               items:
#                                                 type: object
#                                                 properties:
#                                                   a:
#                                                     type: array
#                                                     default: *many
#                                                     items:
#                                                       type: object
#         ---
#         apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
package lib.crdpolicy.rules.resource.oversized_defaults

import data.lib.crdpolicy.host

findings contains finding if {
	host.facts.oversized
	finding := {
		"path": [],
		"message": "with the CRD's defaults filled in, the resource is bigger than the 3 MiB of a request",
		"fix": "shorten the lists among the CRD's defaults",
	}
}
