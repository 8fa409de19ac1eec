# METADATA
# title: The conversion strategy and its webhook do not fit
# description: |
#   The strategy `Webhook` needs a client configuration with a URL or a service, and a CRD that prunes unknown fields,
#   which v1beta1 does not by default. Any other strategy takes no webhook settings.
# custom:
#   effect: rejected
#   triggers: [apiextensions.CustomResourceConversion]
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
#             - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
#           conversion:
#       -     strategy: None
#       +     strategy: Webhook
#             webhook:
#               conversionReviewVersions: [v1]
#               clientConfig: {url: 'https://pools.example.com/convert'}
package lib.crdpolicy.rules.crd.conversion_webhook

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.shape

findings contains shape.fault(_hook.path, [_hook.client], "the strategy Webhook needs to know where the webhook is", fix) if {
	_converts
	not _hook.value[_hook.client]
	fix := sprintf("set %s, with a url or a service", [paths.text(array.concat(_hook.path, [_hook.client]))])
}

findings contains shape.exactly_one(path, _hook.value[_hook.client], _hook.client, ["url", "service"]) if {
	_converts
	path := array.concat(_hook.path, [_hook.client])
}

findings contains shape.fault(["spec", "conversion"], ["strategy"], message, "set spec.preserveUnknownFields: false") if {
	_converts
	not crds.prunes
	message := "a conversion webhook needs a CRD that prunes unknown fields, and v1beta1 keeps them by default"
}

findings contains shape.fault(_hook.path, [field], message, "remove it, or use the strategy Webhook") if {
	crds.spec.conversion.strategy == "None"
	some field in [_hook.client, "conversionReviewVersions"]
	shape.given(_hook.value, field)
	message := sprintf("the strategy None takes no %s", [field])
}

_hook := crds.webhook

# Where the strategy itself is refused, field/unsupported-value says so.
_converts if {
	host.target.behaviours.resource_structural_schemas
	crds.spec.conversion.strategy == "Webhook"
}
