# METADATA
# title: An APIService's name or TLS settings do not fit
# description: |
#   An APIService is named `VERSION.GROUP`. It either checks its Service against `caBundle` or skips the check, and
#   without a Service it does neither.
# custom:
#   effect: rejected
#   triggers: [apiregistration.APIService]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apiregistration.k8s.io/v1
#         kind: APIService
#       - metadata: {name: metrics}
#       + metadata: {name: v1.metrics.example.com}
#         spec:
#           group: metrics.example.com
#           version: v1
#           groupPriorityMinimum: 100
#           versionPriority: 100
#           service: {name: metrics, namespace: monitoring}
package lib.crdpolicy.rules.access.api_service

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(path, ["metadata", "name"], sprintf("the name must be %s", [words.quote(name)]), "rename it") if {
	some [path, service] in visit.nodes["apiregistration.APIService"]
	name := concat(".", [service.spec.version, object.get(service.spec, "group", "")])
	service.metadata.name != name
}

findings contains shape.fault(path, ["spec", key], sprintf("%s needs a service", [key]), "remove it, or name the Service") if {
	some [path, service] in visit.nodes["apiregistration.APIService"]
	not service.spec.service
	some key in ["caBundle", "insecureSkipTLSVerify"]
	shape.given(service.spec, key)
}

findings contains shape.fault(path, ["spec", "insecureSkipTLSVerify"], "the check cannot be skipped beside a caBundle", "remove one") if {
	some [path, service] in visit.nodes["apiregistration.APIService"]
	service.spec.service
	service.spec.insecureSkipTLSVerify
	shape.given(service.spec, "caBundle")
}
