# METADATA
# title: A controller watches one resource through two API versions
# description: |
#   An API version is only a view of a stored object. A metac or Metacontroller controller that lists one resource
#   under two served versions observes each object twice. Its hook returns the object once, so the other view is
#   deleted as unwanted, on every sync. Rules whose selectors cannot overlap are safe.
# custom:
#   effect: hazard
#   triggers: [kind.GenericController, kind.CompositeController, kind.DecoratorController]
#   example:
#     target: k8s-1.16
#     diff: |2
#         apiVersion: metacontroller.k8s.io/v1alpha1
#         kind: CompositeController
#         metadata: {name: installer}
#         spec:
#           parentResource: {apiVersion: example.com/v1, resource: installs}
#           childResources:
#       -   - {apiVersion: rbac.authorization.k8s.io/v1beta1, resource: roles}
#           - {apiVersion: rbac.authorization.k8s.io/v1, resource: roles}
package lib.crdpolicy.rules.controller.two_versions

import data.lib.crdpolicy.api
import data.lib.crdpolicy.host

findings contains finding if {
	api.group(host.object.apiVersion) in {"metac.openebs.io", "metacontroller.k8s.io"}
	some key in ["attachments", "childResources", "resources"]
	watched := host.object.spec[key]

	some i, first in watched
	some j, second in watched
	i < j
	_two_views(first, second)
	not _disjoint(first, second)

	finding := {
		"path": ["spec", key, j, "apiVersion"],
		"message": sprintf(
			"%s are watched as both %s and %s, so the controller sees each one twice and deletes it as unwanted",
			[second.resource, first.apiVersion, second.apiVersion],
		),
		"fix": "watch one version only, or give the two rules selectors that cannot overlap",
	}
}

_two_views(a, b) if {
	a.resource == b.resource
	a.apiVersion != b.apiVersion
	api.same_store(a.apiVersion, b.apiVersion)
	not _unserved(a)
	not _unserved(b)
}

_unserved(rule) if {
	some record in host.target.apis[rule.apiVersion]
	record.plural == rule.resource
	record.state != "served"
}

_disjoint(a, b) if {
	count(a.nameSelector) > 0
	count(b.nameSelector) > 0
	_apart(a.nameSelector, b.nameSelector)
}

_disjoint(a, b) if {
	some selector in ["labelSelector", "annotationSelector"]
	some one in _requirements(a[selector])
	some other in _requirements(b[selector])
	one.key == other.key
	some [x, y] in [[one, other], [other, one]]
	_excludes(x, y)
}

_requirements(selector) := array.concat(exact, object.get(selector, "matchExpressions", [])) if {
	exact := [{"key": key, "operator": "In", "values": [value]} |
		some name in ["matchLabels", "matchAnnotations"]
		some key, value in selector[name]
	]
}

_excludes(a, b) if {
	a.operator in {"In", "Exists"}
	b.operator == "DoesNotExist"
}

_excludes(a, b) if {
	[a.operator, b.operator] == ["In", "In"]
	_apart(a.values, b.values)
}

_excludes(a, b) if {
	[a.operator, b.operator] == ["In", "NotIn"]
	every value in a.values {
		value in b.values
	}
}

_apart(these, those) if {
	every value in these {
		not value in those
	}
}
