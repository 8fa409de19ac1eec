# METADATA
# description: |
#   Kubernetes' own types inside a CRD's schema. They change in dozens of places at once whenever the CRD is generated
#   with newer libraries, which is one change to whoever reviews it.
package lib.crdpolicy.embedded_types

import data.lib.crdpolicy.host
import data.lib.crdpolicy.words

# METADATA
# description: The findings of a rule, with those of one severity in one embedded type told as one.
fold(findings) := outside | inside if {
	outside := {finding | some finding in findings; not _around(finding.path)}
	placed := [[[_around(finding.path), object.get(finding, "severity", "")], finding] | some finding in findings]
	inside := {_as_one(key[0], group) |
		some key in {key | some [key, _] in placed}
		group := [finding | some [other, finding] in placed; other == key]
	}
}

_as_one(_, group) := group[0] if count(group) == 1

_as_one(place, group) := object.union(first, {"path": place.path, "message": message}) if {
	count(group) > 1
	first := min([[finding.path, finding] | some finding in group])[1]
	message := sprintf("%s; the same %s has %d more such %s", [first.message, place.name, count(group) - 1, _where(group, first)])
}

_where(group, first) := sprintf("%s, at %s", [noun, words.all_of(shown)]) if {
	noun := {true: "change", false: "changes"}[count(group) == 2]
	names := sort({_field(finding.path) | some finding in group; finding != first})
	shown := array.concat(array.slice(names, 0, 12), ["others" | count(names) > 12])
}

_field(path) := path[max([i | some i, "properties" in path; i < count(path) - 1]) + 1]

# The outermost embedded type on the path.
_around(path) := places[0] if {
	places := [{"path": prefix, "name": _type(object.get(host.object, prefix, {}))} |
		some i, "properties" in path
		prefix := array.slice(path, 0, i)
	]
}

_type(node) := "pod template" if {
	_declares(node.properties.spec, _pod_spec)
	object.keys(node.properties) - {"metadata", "spec"} == set()
} else := "pod spec" if {
	_declares(node, _pod_spec)
} else := "container" if {
	_declares(node, {"image", "stdinOnce", "terminationMessagePath", "volumeMounts"})
} else := "volume" if {
	_declares(node, {"azureDisk", "downwardAPI", "emptyDir", "hostPath"})
}

_pod_spec := {"containers", "hostIPC", "nodeName", "restartPolicy"}

_declares(node, names) if names - object.keys(node.properties) == set()

# METADATA
# description: Whether the path leads to a field of a pod template's metadata.
in_pod_metadata(path) if {
	depth := count(path) - 4
	array.slice(path, depth, depth + 3) == ["properties", "metadata", "properties"]
	_type(object.get(host.object, array.slice(path, 0, depth), {})) == "pod template"
}
