# METADATA
# title: The conversion webhook's CA bundle becomes unusable
# description: |
#   From 1.31 an update may not put anything but certificates in place of an empty or usable `caBundle`. A placeholder
#   such as `Cg==` passes on create, and fails once a real bundle has been injected.
# custom:
#   effect: rejected
#   needs: facts
#   operations: [update]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   size: {type: integer}
#         conversion:
#           strategy: Webhook
#           webhook:
#             conversionReviewVersions: [v1]
#             clientConfig:
#               service: {namespace: pools, name: converter}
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
#                     size: {type: integer}
#           conversion:
#             strategy: Webhook
#             webhook:
#               conversionReviewVersions: [v1]
#               clientConfig:
#                 service: {namespace: pools, name: converter}
#       -         caBundle: Cg==
package lib.crdpolicy.rules.change.ca_bundle

import data.lib.crdpolicy.host

findings contains finding if {
	host.target.behaviours.change_ca_bundle_checked
	not _unusable(_bundle(host.old))
	_unusable(_bundle(host.object))
	finding := {
		"path": _path(host.object),
		"message": "caBundle holds no certificate, so the server refuses the update",
		"fix": "leave caBundle out, or put certificates in PEM there",
	}
}

_path(crd) := ["spec", "conversion", "webhookClientConfig", "caBundle"] if {
	crd.apiVersion == "apiextensions.k8s.io/v1beta1"
} else := ["spec", "conversion", "webhook", "clientConfig", "caBundle"]

_bundle(crd) := bundle if {
	bundle := object.get(crd, _path(crd), "")
	is_string(bundle)
} else := ""

_unusable(bundle) if {
	bundle != ""
	not _has_certificate(base64.decode(bundle))
}

_has_certificate(text) if {
	some block in regex.find_n(`-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----`, text, -1)
	crypto.x509.parse_certificates(block) != []
}
