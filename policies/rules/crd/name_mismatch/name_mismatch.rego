# METADATA
# title: The CRD's name is not its plural and group
# description: |
#   The server demands that `metadata.name` is exactly `spec.names.plural`, a dot, and `spec.group`.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceDefinitionSpec]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#       - metadata: {name: pool.example.com}
#       + metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
package lib.crdpolicy.rules.crd.name_mismatch

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	not "" in {crds.spec.names.plural, crds.spec.group}
	expected := concat(".", [crds.spec.names.plural, crds.spec.group])
	object.get(host.object, ["metadata", "name"], "") != expected
	_has_some_name
	finding := {
		"path": ["metadata", "name"],
		"message": sprintf("a CRD must be named after its plural and group, here %s", [words.quote(expected)]),
		"fix": sprintf("name it %s", [words.quote(expected)]),
	}
}

# With neither, metadata/missing-name says so.
_has_some_name if {
	some key in ["name", "generateName"]
	not host.object.metadata[key] in {"", null}
}
