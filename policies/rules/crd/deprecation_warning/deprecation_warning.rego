# METADATA
# title: A version's deprecation warning is not usable
# description: |
#   `deprecationWarning` needs `deprecated: true`, and must be one line of printable text, from 1 to 256 bytes long.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceDefinitionVersion.deprecationWarning]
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
#       +       deprecated: true
#               deprecationWarning: use example.com/v2
#               schema: {openAPIV3Schema: {type: object}}
package lib.crdpolicy.rules.crd.deprecation_warning

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.shape

findings contains shape.fault(["spec", "versions", i], ["deprecationWarning"], message, fix) if {
	some i, version in crds.versions
	[message, fix] := _fault(version, version.deprecationWarning)
}

_fault(version, _) := ["only a deprecated version can have a deprecationWarning", "set deprecated: true, or remove it"] if {
	not version.deprecated
}

_fault(version, text) := _text_fault(text) if version.deprecated

_text_fault(text) := ["deprecationWarning is empty", "remove it"] if {
	text == ""
} else := ["deprecationWarning is longer than 256 bytes", "shorten it"] if {
	count(hex.encode(text)) > 2 * 256
} else := ["deprecationWarning holds a line break or another character that cannot be printed", "write one line; use >- for a block"] if {
	regex.match(`[^\pL\pM\pN\pP\pS ]`, text)
}
