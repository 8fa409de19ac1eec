# METADATA
# title: kubectl refuses the CRD's generated status
# description: |
#   Generators write a `status` with `conditions: null` or `storedVersions: null`. The server discards it, but through
#   1.17 its OpenAPI document requires fields there, and kubectl's validation takes null for missing. No `status` suits
#   every release, so remove it. Generated clients, such as Python's, can fail for the same reason on the server's own
#   reply, which has `conditions: null` for a new CRD. No manifest can prevent that, and the CRD has been created all the
#   same: catch the error and read the CRD again, ask for the raw reply (`_preload_content=False`), or use a client
#   generated from 1.16 or later.
# custom:
#   effect: client
#   triggers: [apiextensions.CustomResourceDefinition.status]
#   example:
#     target: k8s-1.15
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1beta1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           version: v1
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#       - status:
#       -   acceptedNames: {kind: "", plural: ""}
#       -   conditions: null
#       -   storedVersions: []
package lib.crdpolicy.rules.client.status_fields

import data.lib.crdpolicy.crds
import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

findings contains finding if {
	is_object(_status)
	missing := {name | some name, _ in _required; object.get(_status, name, null) == null}
	last := max({_required[name].until | some name in missing})
	finding := {
		"path": ["status", min(missing)],
		"message": sprintf(
			"kubectl's validation requires %s in a CRD's status through %s, and takes null for missing; the server ignores the status",
			[words.all_of(missing), last],
		),
		"fix": "remove status",
		"mend": "remove-status",
	}
}

findings contains finding if {
	not host.target.behaviours.resource_version_lists
	is_array(_status.conditions)
	is_object(_status.acceptedNames)
	_status.storedVersions != null
	finding := {
		"path": ["status", "storedVersions"],
		"message": sprintf("kubectl's validation refuses storedVersions, which %s does not know", [host.target.title]),
		"fix": "remove status",
		"mend": "remove-status",
	}
}

_required := host.target.tables.crd_status_required

# A server wrote the status of a stored CRD.
_status := host.object.status if {
	crds.spec
	host.operation != "existing"
	is_object(host.object.status)
}
