# METADATA
# description: Tells, in what Gatekeeper hands over, the author's work from that of the running cluster.
package lib.crdpolicy.hosts.gatekeeper.review

import data.lib.crdpolicy.bundle

_object := input.review.object

_server_metadata := {"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"}

_last_applied := "kubectl.kubernetes.io/last-applied-configuration"

# Audit and gator name no operation.
_at_admission if input.review.operation in {"CREATE", "UPDATE"}

# METADATA
# description: Whether a server has had the object in hand. One that gator reads from a manifest is judged as it is written.
from_server if _at_admission

from_server if {
	some key in ["managedFields", "resourceVersion", "uid"]
	not object.get(_object, ["metadata", key], null) in {null, ""}
}

# METADATA
# description: Whether the review passes whatever the object holds, because a denial would stop the cluster's own work.
exempt if input.review.operation in {"DELETE", "CONNECT"}

exempt if input.review.subResource != ""

exempt if is_string(_object.metadata.deletionTimestamp)

exempt if {
	some kind in bundle.target.tables.control_plane_kinds[input.review.kind.group]
	kind in {"*", input.review.kind.kind}
}

# Whoever wants the Constraints gone must be able to edit them.
exempt if endswith(input.review.kind.group, ".gatekeeper.sh")

exempt if {
	some owner in _object.metadata.ownerReferences
	owner.controller == true
	_judged_in_its_owner(_object.kind, owner.kind)
}

exempt if regex.match(_control_plane_users, input.review.userInfo.username)

exempt if {
	not _at_admission
	_writes != []
	every write in _writes {
		_by_control_plane(write)
	}
}

_judged_in_its_owner(kind, _) if kind in {"Pod", "ReplicaSet"}

_judged_in_its_owner("Job", "CronJob")

_control_plane_users := concat("|", [
	`^system:(apiserver|kube-controller-manager|kube-scheduler)$`,
	`^system:(node|bootstrap):`,
	`^system:serviceaccount:kube-system:(.+-controller|generic-garbage-collector|persistent-volume-binder|root-ca-cert-publisher)$`,
])

_writes := [write | some write in _object.metadata.managedFields; not write.subresource]

_by_control_plane(write) if write.manager in bundle.target.tables.control_plane_managers

# METADATA
# description: |
#   Whether audit sees the object in another API version than its author used.
#   The fields are then the server's translation, and only the author's version can be judged.
converted if {
	not _at_admission
	_written_as != _object.apiVersion
}

# METADATA
# description: Whether audit sees an object that does not tell which API version its author used.
version_unknown if {
	from_server
	not _at_admission
	not _written_as
}

# The newest write decides. One with no time took over fields that were already there.
_written_as := max({[object.get(write, "time", "later"), write.apiVersion == _object.apiVersion, write.apiVersion] |
	some write in _writes
	not _by_control_plane(write)
	_has_content(write.fieldsV1)
})[2]

_has_content(owned) if object.keys(owned) - {"f:metadata", "f:status"} != set()

_has_content(owned) if owned["f:metadata"]["f:annotations"][concat("", ["f:", _last_applied])]

# METADATA
# description: The object without what the server and kubectl keep in it for themselves.
authored := {"apiVersion": _written_as, "kind": _object.kind, "metadata": _metadata} if {
	converted
} else := object.union(object.remove(_object, ["metadata", "status"]), {"metadata": _metadata}) if {
	from_server
} else := _object

_metadata := object.union(
	object.remove(_object.metadata, _server_metadata | {"annotations"}),
	{"annotations": object.remove(annotations, [_last_applied]) | annotations := _object.metadata.annotations},
)
