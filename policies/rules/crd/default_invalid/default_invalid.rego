# METADATA
# title: A default breaks its own schema
# description: |
#   The server checks each default against the node that it stands on, as written: the defaults of its children are not
#   filled in first. Through 1.19 a required child that has a default may be left out.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.default_faults]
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
#       -               default: off
#       +               default: "off"
package lib.crdpolicy.rules.crd.default_invalid

import data.lib.crdpolicy.host
import data.lib.crdpolicy.mismatch

findings contains object.union(finding, {"message": sprintf("the default breaks its schema: %s", [finding.message])}) if {
	some fault in host.facts.default_faults
	finding := mismatch.finding(fault)
}
