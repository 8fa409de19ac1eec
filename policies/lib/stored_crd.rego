# METADATA
# description: |
#   What the CRD that an update replaces already has. The server drops several demands for a whole update if the stored
#   CRD fails them anywhere, so that it can still be edited. All of this is undefined on a create.
package lib.crdpolicy.stored_crd

import data.lib.crdpolicy.host

# METADATA
# description: Whether it preserves unknown fields everywhere, as v1beta1 does by default.
keeps_unknown if host.old.spec.preserveUnknownFields == true

keeps_unknown if {
	host.old.apiVersion == "apiextensions.k8s.io/v1beta1"
	not _states_pruning(host.old)
}

# METADATA
# description: Whether that outlasts the update. Applying a manifest removes only what an earlier manifest has set.
still_keeps_unknown if {
	keeps_unknown
	host.object.spec.preserveUnknownFields == true
}

still_keeps_unknown if {
	keeps_unknown
	not _states_pruning(host.object)
	not _states_pruning(_applied)
}

_states_pruning(crd) if is_boolean(crd.spec.preserveUnknownFields)

_applied := host.old if {
	not host.old.metadata.uid
} else := json.unmarshal(text) if {
	text := host.old.metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]
	json.is_valid(text)
} else := {}

# METADATA
# description: Whether one of its versions has no schema.
lacks_schema if {
	not host.old.spec.validation.openAPIV3Schema
	count(_roots) < max([1, count(object.get(host.old.spec, "versions", []))])
}

# METADATA
# description: Whether a schema has a default.
has_defaults if {
	some node in _nodes
	node["default"] != null
}

# METADATA
# description: Whether a schema has a type that does not exist.
has_invalid_type if {
	some node in _nodes
	is_string(node.type)
	not node.type in {"", "array", "boolean", "integer", "number", "object", "string"}
}

# METADATA
# description: Whether the items of a set are not atomic.
has_granular_set if {
	some node in _nodes
	node[_list_type] == "set"
	_granular(node.items)
}

_granular(items) if {
	items.type == "object"
	not items["x-kubernetes-map-type"] == "atomic"
}

_granular(items) if {
	items.type == "array"
	items[_list_type] != "atomic"
}

# METADATA
# description: Whether an item of a set or a map list may be null, or a key may be null or absent.
has_uncertain_key if {
	some node in _nodes
	node[_list_type] in {"set", "map"}
	node.items.nullable == true
}

has_uncertain_key if {
	some node in _nodes
	node[_list_type] == "map"
	some key in node["x-kubernetes-list-map-keys"]
	_uncertain(node.items.properties[key], [name | some name in node.items.required; name == key])
}

_uncertain(property, _) if property.nullable == true

_uncertain(property, requirements) if {
	requirements == []
	object.get(property, "default", null) == null
}

# METADATA
# description: Whether the new edition's CEL expression at the path is one that it has, in any place.
has_expression(path) if {
	host.target.behaviours.change_keeps_expressions
	[path[count(path) - 1], object.get(host.object, path, null)] in _expressions
}

_expressions contains [key, text] if {
	some node in _nodes
	some entry in node["x-kubernetes-validations"]
	some key in ["rule", "messageExpression"]
	text := entry[key]
}

# METADATA
# description: Whether a part of the new edition's version at the index, such as its schema, is unchanged.
has_same(index, part) if {
	version := host.object.spec.versions[index]
	some old in host.old.spec.versions
	old.name == version.name
	old[part] == version[part]
}

# METADATA
# description: The versions of ConversionReview that its webhook lists.
review_versions := webhook.conversionReviewVersions if {
	webhook := host.old.spec.conversion.webhook
} else := host.old.spec.conversion.conversionReviewVersions

_list_type := "x-kubernetes-list-type"

_roots := array.concat(
	[root | root := host.old.spec.validation.openAPIV3Schema],
	[version.schema.openAPIV3Schema | some version in host.old.spec.versions],
)

_nodes contains node if {
	some root in _roots
	walk(root, [steps, node])
	is_object(node)
	_leads_to_schema(steps)
}

# A step is a keyword, unless it follows the keyword properties.
_leads_to_schema(steps) if regex.match(
	`^(,"properties","(\\.|[^"\\])*"|,"(items|additionalProperties|not)"|,"(allOf|anyOf|oneOf)",\d+)*$`,
	concat("", [concat("", [",", json.marshal(step)]) | some step in steps]),
)
