# METADATA
# title: A default is no valid embedded resource
# description: |
#   A default for an embedded resource needs `apiVersion` and `kind`, and one for its metadata must be valid as
#   metadata.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.default_embedded]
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
#                     template:
#                       type: object
#                       x-kubernetes-embedded-resource: true
#                       x-kubernetes-preserve-unknown-fields: true
#       -               default: {apiVersion: v1}
#       +               default: {apiVersion: v1, kind: ConfigMap}
package lib.crdpolicy.rules.crd.default_embedded

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains object.union(finding, {"message": sprintf("in the default, %s", [finding.message])}) if {
	some fault in host.facts.default_embedded
	finding := mismatch.embedded(fault)
}
