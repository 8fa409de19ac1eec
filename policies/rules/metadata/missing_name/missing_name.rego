# METADATA
# title: The object has no name
# description: |
#   Every stored object needs `metadata.name`, or `generateName` for the server to make one from. A kind that neither
#   the release nor a CRD defines is left alone, since it may be the configuration file of some tool.
# custom:
#   effect: rejected
#   triggers: [object.unnamed]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: ConfigMap
#       - metadata: {labels: {app: web}}
#       + metadata: {name: settings, labels: {app: web}}
package lib.crdpolicy.rules.metadata.missing_name

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.fault([], ["metadata", "name"], "the object has no name", "set metadata.name") if {
	_stored_kind
	visit.nodes != {}
	not _given_in_another_case
	every key in ["name", "generateName"] {
		object.get(host.object, ["metadata", key], null) in {"", null}
	}
}

_stored_kind if {
	api.record.state == "served"
	not api.group(host.object.apiVersion) in host.target.tables.nameless_groups
	not endswith(host.object.kind, "Review")
}

_stored_kind if host.facts.defined

_given_in_another_case if {
	host.target.behaviours.keys_ignore_case
	some fault in visit.faults.unknown
	lower(fault.field) in {"metadata", "name"}
}
