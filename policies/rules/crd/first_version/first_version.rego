# METADATA
# title: spec.version is not the first of spec.versions
# description: |
#   A v1beta1 CRD that has both must name the first entry of the list in `spec.version`, whichever version is stored.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceDefinitionSpec.version]
#   example:
#     target: k8s-1.16
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1beta1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#       -   version: v1
#           versions:
#             - {name: v1beta1, served: true, storage: false}
#             - {name: v1, served: true, storage: true}
package lib.crdpolicy.rules.crd.first_version

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.words

findings contains shape.fault(["spec"], ["version"], message, "remove it, or put that version first in spec.versions") if {
	shape.given(crds.spec, "version")
	crds.spec.version != crds.versions[0].name
	message := sprintf("version must be the first of versions, which is %s", [words.quote(crds.versions[0].name)])
}
