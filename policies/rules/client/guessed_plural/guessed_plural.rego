# METADATA
# title: Old clients guess another plural for this kind
# description: |
#   When a resource has the status subresource, kubectl and client-go up to 1.10.6, and from 1.11.0 to 1.11.2, replace its
#   plural by a guess from the kind. If the guess is wrong, every request for the resource fails with "the server could
#   not find the requested resource". The server is content. It is a warning where only earlier patches of the client do
#   so, or the subresource is behind a gate that is off.
# custom:
#   effect: client
#   triggers: [apiextensions.CustomResourceDefinitionSpec.version, apiextensions.CustomResourceSubresources.status]
#   example:
#     target: k8s-1.11.2
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1beta1
#         kind: CustomResourceDefinition
#       - metadata: {name: gateways.example.com}
#       + metadata: {name: routers.example.com}
#         spec:
#           group: example.com
#           version: v1
#           scope: Namespaced
#       -   names: {plural: gateways, kind: Gateway}
#       +   names: {plural: routers, kind: Router}
#           subresources: {status: {}}
package lib.crdpolicy.rules.client.guessed_plural

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	names := crds.spec.names
	guess := _guess(lower(names.kind))
	guess != names.plural
	finding := {
		"path": ["spec", "names", "plural"],
		"severity": _severity,
		"message": sprintf(
			"%s, %s and its client-go take the plural to be %s, and cannot find the resource",
			[_condition, _faulty_clients, words.quote(guess)],
		),
		"fix": sprintf("use a client of 1.10.7, 1.11.3 or later, or the plural %s, or no status subresource", [words.quote(guess)]),
	}
}

_faulty_clients := host.target.client if {
	host.target.behaviours.guessed_plural
} else := concat(" ", ["kubectl", host.target.earlierPatches.guessed_plural])

_published if {
	some owner in array.concat([crds.spec], crds.versions)
	owner.subresources.status
}

_condition := "because of the status subresource" if {
	_published
} else := "on a server whose gate CustomResourceSubresources is on" if {
	host.target.behaviours.status_subresource_known
	crds.legacy
	is_object(host.object.spec.subresources.status)
}

_severity := "error" if {
	_published
	host.target.behaviours.guessed_plural
} else := "warning"

_guess(kind) := kind if {
	endswith(kind, "endpoints")
} else := concat("", [kind, "es"]) if {
	endswith(kind, "s")
} else := concat("", [trim_suffix(kind, "y"), "ies"]) if {
	endswith(kind, "y")
} else := concat("", [kind, "s"])
