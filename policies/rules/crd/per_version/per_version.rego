# METADATA
# title: A v1beta1 CRD declares a part in the wrong place
# description: |
#   A schema, subresources and columns are declared either once for all versions, or in the versions if they differ. Both
#   at once is refused, and so is the same part in every version, even when there is only one. In 1.23 and 1.24 that also
#   befalls a v1 CRD whose versions differ only in validation rules.
# custom:
#   effect: rejected
#   triggers:
#     - apiextensions.CustomResourceDefinitionVersion.schema
#     - apiextensions.CustomResourceDefinitionVersion.subresources
#     - apiextensions.CustomResourceDefinitionVersion.additionalPrinterColumns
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
#       +   subresources: {status: {}}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#       -       subresources: {status: {}}
package lib.crdpolicy.rules.crd.per_version

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.schemas
import data.lib.crdpolicy.shape

findings contains shape.fault(["spec", "versions", i], [part], message, "keep one of the two") if {
	some part, top in _top_level
	shape.given(crds.spec, top)
	some i, version in crds.versions
	shape.given(version, part)
	message := sprintf("a version cannot have its own %s while spec.%s is set", [part, top])
}

findings contains shape.fault(["spec", "versions", 0], [part], message, sprintf("move it to spec.%s", [top])) if {
	crds.legacy
	some part, top in _top_level
	not shape.given(crds.spec, top)
	shape.given(crds.versions[0], part)
	crds.shared(part)
	message := sprintf("in v1beta1, %s may be given by version only if the versions differ in it", [part])
}

# The server moves a shared schema to the top level first, and drops gated fields after that.
findings contains shape.fault(["spec"], ["versions"], message, "make the schemas the same, or let them differ in more") if {
	not host.target.behaviours.schema_validation_rules
	rules := [array.concat(node.path, ["x-kubernetes-validations"]) | some node in schemas.using("x-kubernetes-validations")]
	rules != []
	not crds.shared("schema")
	stored := json.remove({"spec": crds.spec}, [[sprintf("%v", [step]) | some step in path] | some path in rules])
	count({object.get(version, "schema", {}) | some version in stored.spec.versions}) == 1
	message := sprintf("%s drops validation rules, and refuses versions whose schemas differ in nothing else", [host.target.title])
}

_top_level := {"schema": "validation", "subresources": "subresources", "additionalPrinterColumns": "additionalPrinterColumns"}
