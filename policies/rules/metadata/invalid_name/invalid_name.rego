# METADATA
# title: The name does not suit the object's kind
# description: |
#   Most kinds take a DNS subdomain as their name. A Service or Namespace takes a single label, a CronJob 52 characters,
#   and RBAC's kinds almost anything. `generateName` follows the same rule, and may end in a hyphen.
# custom:
#   effect: rejected
#   triggers:
#     - 'meta.ObjectMeta.name~[^-a-z0-9]|^[^a-z]|-$|^.{53}'
#     - meta.ObjectMeta.generateName
#     - kind.IPAddress
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Service
#       - metadata: {name: web.shop}
#       + metadata: {name: web-shop}
#         spec: {ports: [{port: 80}]}
package lib.crdpolicy.rules.metadata.invalid_name

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _finding(key, name, format) if {
	some [["metadata"], metadata] in visit.nodes["meta.ObjectMeta"]
	some key in ["name", "generateName"]
	shape.given(metadata, key)
	name := metadata[key]
	format := host.target.formats[_format]
	not values.has_format(_completed(key, name), format)
}

_completed("name", name) := name

_completed("generateName", name) := regex.replace(name, `.-$`, "a")

_family := host.target.types[api.record.type].family

_format := "dns-label" if {
	_family == "core.Service"
	host.target.behaviours.relaxed_service_names
} else := "dns-subdomain" if {
	# Only a generated selector puts a Job's name in a label.
	_family == "batch.Job"
	host.object.spec.manualSelector == true
} else := entry.format if {
	some entry in host.target.tables.name_formats
	entry.family == _family
} else := "path-segment" if {
	_may_be_aggregated
} else := "dns-subdomain"

_may_be_aggregated if endswith(api.group(host.object.apiVersion), ".openshift.io")

# OpenShift 3 has its own kinds in the core group too.
_may_be_aggregated if startswith(_family, "openshift-")

_may_be_aggregated if {
	api.record
	not api.record.type
}

_finding(key, name, format) := shape.fault(["metadata"], [key], message, "shorten it") if {
	count(name) > format.maxLength
	message := sprintf("%s has %d characters; the limit for this %s is %d", [key, count(name), host.object.kind, format.maxLength])
} else := shape.fault(["metadata"], [key], message, sprintf("it must %s", [format.must])) if {
	message := sprintf("%s %s is not valid for this %s", [key, words.quote(name), host.object.kind])
}
