# METADATA
# description: What a server puts into an object itself, and its author is not to blame for.
package lib.crdpolicy.defaults

import data.lib.crdpolicy.host
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit

# METADATA
# description: Whether the path leads through a field whose value a server would have put there.
by_server(steps) if {
	some length in numbers.range(0, count(steps))
	array.slice(steps, 0, length) in _filled
}

# What lies inside a structure that a server may add, such as a CRD's versions, is still the author's.
by_server(steps) if {
	some place in _places
	place.path == steps
	_record(place.type, place.field).serverSet
}

_is_stored if host.operation == "existing"

# The fields that a server may have filled in. In a manifest, only those count that the target lacks, drops or frowns on.
_places := array.concat(
	[fault | some cause in ["unknown", "gated", "deprecated"]; some fault in visit.faults[cause]],
	[member | _is_stored; some member in tree.members],
)

_filled contains place.path if {
	some place in _places
	_server_fills(_record(place.type, place.field), place.value)
}

# The ServiceAccount admission plugin adds this volume to every Pod.
_filled contains ["spec", "volumes", index] if {
	_is_stored
	host.object.kind == "Pod"
	some index, volume in host.object.spec.volumes
	startswith(volume.name, "kube-api-access-")
}

# A server copies a Pod's AppArmor annotation to the field.
_filled contains ["spec", list, index, "securityContext", "appArmorProfile"] if {
	_is_stored
	host.object.kind == "Pod"
	some list in ["containers", "initContainers"]
	some index, container in host.object.spec[list]
	host.object.metadata.annotations[concat("/", ["container.apparmor.security.beta.kubernetes.io", container.name])]
}

# Beside a failure policy, a server fills in the only replacement policy that it allows there.
_filled contains ["spec", "podReplacementPolicy"] if {
	_is_stored
	host.object.kind == "Job"
	host.object.spec.podFailurePolicy
}

_server_fills(record, _) if {
	record.serverSet
	not contains(object.get(record, "type", ""), ".")
}

_server_fills(record, value) if record["default"] == value

_record(type, field) := host.target.types[type].fields[field]

_record(type, field) := host.target.types[type].elsewhere[field] if not host.target.types[type].fields[field]
