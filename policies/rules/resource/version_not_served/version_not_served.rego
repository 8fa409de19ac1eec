# METADATA
# title: The CRD does not serve this version
# description: |
#   The version is not among those of the CRD, or has `served: false`, so the server answers 404. Before 1.11 only
#   `spec.version` is served.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.version_unserved]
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
#         ---
#       - apiVersion: example.com/v2
#       + apiVersion: example.com/v1
#         kind: Pool
#         metadata: {name: main}
package lib.crdpolicy.rules.resource.version_not_served

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains {"path": ["apiVersion"], "message": _message(version), "fix": _fix(version)} if {
	version := host.facts.version_unserved
}

_message(version) := sprintf("the CRD has served: false for version %s", [version.name]) if {
	version.declared
} else := sprintf("the CRD has no version %s on %s", [words.quote(version.name), host.target.title])

_fix(version) := "serve a version in the CRD" if {
	version.others == []
} else := sprintf("use %s", [words.either(version.others)])
