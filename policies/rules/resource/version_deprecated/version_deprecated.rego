# METADATA
# title: The CRD deprecates this version
# description: |
#   The version is still served, and from 1.19 each request for it draws a warning.
# custom:
#   effect: deprecated
#   needs: facts
#   triggers: [facts.version_deprecated]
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
#                     size: {type: integer, minimum: 1}
#             - {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
#         ---
#       - apiVersion: example.com/v1beta1
#       + apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
package lib.crdpolicy.rules.resource.version_deprecated

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains {"path": ["apiVersion"], "message": _message(version), "fix": _fix(version)} if {
	version := host.facts.version_deprecated
}

_message(version) := sprintf("the CRD deprecates version %s: %s", [version.name, version.warning]) if {
	version.warning
} else := sprintf("the CRD deprecates version %s", [version.name])

_fix(version) := "the CRD serves no other version yet; move when it does" if {
	version.others == []
} else := sprintf("use %s", [words.either(version.others)])
