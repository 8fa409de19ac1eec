# METADATA
# description: The two editions of a CRD that `crdpolicy diff` compares, in one shape for v1beta1 and v1, as the target stores them.
package lib.crdpolicy.editions

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.stored_crd

# METADATA
# description: The edition in the cluster.
old := _edition(host.old)

# METADATA
# description: The edition that replaces it. Paths lead into this one.
new := object.union(_edition(host.object), {"keeps_unknown": true | stored_crd.still_keeps_unknown})

_edition(crd) := {
	"versions": _versions(crd, _entries(crd)),
	"keeps_unknown": _keeps_unknown(crd),
	"converts": object.get(crd, ["spec", "conversion", "strategy"], "None") == "Webhook",
}

# Of two versions with one name, which other rules refuse, the first counts.
_versions(crd, entries) := {entry.name: _version(crd, entry, ["spec", "versions", i]) |
	repeated := shape.repeats({j: other.name | some j, other in entries})
	some i, entry in entries
	not i in repeated
	is_string(entry.name)
}

_entries(crd) := crd.spec.versions if {
	host.target.behaviours.resource_version_lists
	count(crd.spec.versions) > 0
} else := [{"name": crd.spec.version, "served": true, "storage": true}] if {
	crd.spec.version
} else := []

_version(crd, entry, path) := {
	"name": entry.name,
	"path": path,
	"served": object.get(entry, "served", false) == true,
	"storage": object.get(entry, "storage", false) == true,
	"schema": _part(crd, entry, path, ["schema", "openAPIV3Schema"], ["validation", "openAPIV3Schema"]),
	"subresources": _part(crd, entry, path, ["subresources"], ["subresources"]),
	"selectable": {field.jsonPath | some field in object.get(entry, "selectableFields", [])},
}

# A version's own part, or else the one that v1beta1 declares for all, as {path, value}.
_part(crd, entry, path, own, shared) := {"path": array.concat(path, own), "value": value} if {
	host.target.gates.CustomResourceWebhookConversion
	value := object.get(entry, own, null)
	is_object(value)
} else := {"path": array.concat(["spec"], shared), "value": value} if {
	value := object.get(crd.spec, shared, null)
	is_object(value)
} else := {"path": array.concat(path, own), "value": {}}

_keeps_unknown(crd) if {
	not host.target.behaviours.resource_structural_schemas
} else := object.get(crd, ["spec", "preserveUnknownFields"], true) != false if {
	crd.apiVersion == "apiextensions.k8s.io/v1beta1"
} else := object.get(crd, ["spec", "preserveUnknownFields"], false) == true

# METADATA
# description: The versions that the cluster is known to hold objects in.
stored := {name | some name, version in old.versions; version.storage} | {name | some name in host.old.status.storedVersions}

# METADATA
# description: The versions that clients use before and after, as [old, new].
lasting := [[version, new.versions[name]] | some name, version in old.versions; version.served; new.versions[name].served]
