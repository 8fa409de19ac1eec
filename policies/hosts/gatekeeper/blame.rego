# METADATA
# description: The violations that the object's author answers for.
package lib.crdpolicy.hosts.gatekeeper.blame

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host
import data.lib.crdpolicy.hosts.gatekeeper.review
import data.lib.crdpolicy.router
import data.lib.crdpolicy.tree
import data.lib.crdpolicy.visit

# METADATA
# description: The router's violations of the Constraint's severity, less those that the running server caused.
violations contains violation if {
	some violation in router.violations
	violation.severity == input.parameters.severity
	not _excused(violation)
}

_excused(violation) if {
	violation.ignored
	input.parameters.allowIgnore == true
}

_excused(violation) if {
	review.converted
	violation.steps != ["apiVersion"]
}

_excused(violation) if {
	review.version_unknown
	violation.steps == ["apiVersion"]
	api.record.replacement
}

_excused(violation) if {
	some length in numbers.range(0, count(violation.steps))
	array.slice(violation.steps, 0, length) in _filled
}

# What lies inside a structure that a server may add, such as a CRD's versions, is still the author's.
_excused(violation) if {
	some place in _places
	place.path == violation.steps
	_record(place.type, place.field).serverSet
}

# The fields that a server may have filled in. In a manifest, only those count that the target lacks, drops or frowns on.
_places := array.concat(
	[fault | some cause in ["unknown", "gated", "deprecated"]; some fault in visit.faults[cause]],
	[member | review.from_server; some member in tree.members],
)

_filled contains place.path if {
	some place in _places
	_server_fills(_record(place.type, place.field), place.value)
}

# The ServiceAccount admission plugin adds this volume to every Pod.
_filled contains ["spec", "volumes", index] if {
	review.from_server
	host.object.kind == "Pod"
	some index, volume in host.object.spec.volumes
	startswith(volume.name, "kube-api-access-")
}

# A server copies a Pod's AppArmor annotation to the field.
_filled contains ["spec", list, index, "securityContext", "appArmorProfile"] if {
	review.from_server
	host.object.kind == "Pod"
	some list in ["containers", "initContainers"]
	some index, container in host.object.spec[list]
	host.object.metadata.annotations[concat("/", ["container.apparmor.security.beta.kubernetes.io", container.name])]
}

# Beside a failure policy, a server fills in the only replacement policy that it allows there.
_filled contains ["spec", "podReplacementPolicy"] if {
	review.from_server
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
