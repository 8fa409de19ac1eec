# METADATA
# title: The reference to an image is malformed
# description: |
#   An `ImageStreamTag` is named `stream:tag`. A `DockerImage` is named as for a pull, and has no namespace. Each place takes
#   only some kinds.
# custom:
#   effect: rejected
#   triggers:
#   - openshift-apps.DeploymentTriggerPolicy
#   - openshift-build.BuildStrategy
#   - openshift-image.TagReference
#   example:
#     target: openshift-4.22
#     diff: |2
#         apiVersion: build.openshift.io/v1
#         kind: BuildConfig
#         metadata: {name: shop}
#         spec:
#           source: {git: {uri: "https://example.com/shop.git"}}
#           strategy: {dockerStrategy: {}}
#           output:
#       -     to: {kind: ImageStreamTag, name: shop}
#       +     to: {kind: ImageStreamTag, name: "shop:latest"}
package lib.crdpolicy.rules.openshift.image_reference

import data.lib.crdpolicy.host
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(use.path, ["kind"], message, sprintf("use %s", [words.either(use.kinds)])) if {
	some use in _uses
	not _kind(use) in use.kinds
	not _kind(use) in use.converted
	message := sprintf("the kind %s is not taken here", [words.quote(_kind(use))])
}

findings contains shape.fault(use.path, ["name"], "name is required", "name the image") if {
	some use in _uses
	not shape.given(use.reference, "name")
}

findings contains shape.fault(use.path, ["name"], message, sprintf("it must %s", [format.must])) if {
	some use in _uses
	shape.given(use.reference, "name")
	format := host.target.formats[use.formats[_kind(use)]]
	not values.has_format(use.reference.name, format)
	message := sprintf("%s is not the name of %s", [words.quote(use.reference.name), _article[_kind(use)]])
}

findings contains shape.fault(use.path, ["namespace"], "a DockerImage has no namespace", "remove it") if {
	visit.nodes["openshift-build.BuildStrategy"]
	some use in _uses
	_kind(use) == "DockerImage"
	shape.given(use.reference, "namespace")
}

findings contains shape.fault(path, ["importPolicy", "scheduled"], message, "remove scheduled") if {
	some [path, tag] in visit.nodes["openshift-image.TagReference"]
	tag.importPolicy.scheduled
	tag.from.kind in {"ImageStreamImage", "ImageStreamTag"}
	message := "only a tag of a DockerImage can be imported on a schedule"
}

findings contains shape.fault(path, ["imageChangeParams", "containerNames"], message, "name the containers that get the image") if {
	some [path, trigger] in _image_triggers
	object.get(trigger, ["imageChangeParams", "containerNames"], []) == []
	message := "an ImageChange trigger needs containerNames"
}

_kind(use) := shape.value_or(use.reference, "kind", use.usual)

_article := {"DockerImage": "an image", "ImageStreamTag": "an ImageStreamTag"}

_any_kind := ["DockerImage", "ImageStreamImage", "ImageStreamTag"]

# The server turns the converted kinds into an ImageStreamTag, and the usual one is its default.
_use(path, holder, key, departures) := object.union(
	{
		"path": array.concat(path, [key]), "reference": holder[key], "kinds": _any_kind, "usual": "", "converted": [],
		"formats": {"DockerImage": "image-reference", "ImageStreamTag": "image-stream-tag"},
	},
	departures,
)

_uses contains _use(array.concat(path, [key]), chosen, "from", {"usual": "ImageStreamTag", "converted": ["ImageStream"]}) if {
	some [path, strategy] in visit.nodes["openshift-build.BuildStrategy"]
	some key in ["customStrategy", "dockerStrategy", "sourceStrategy"]
	chosen := strategy[key]
}

_uses contains _use(path, output, "to", {"kinds": ["DockerImage", "ImageStreamTag"], "converted": ["", "ImageStream"]}) if {
	some [path, output] in visit.nodes["openshift-build.BuildOutput"]
}

_uses contains _use(path, source, "from", {}) if some [path, source] in visit.nodes["openshift-build.ImageSource"]

_uses contains _use(array.concat(path, ["imageChange"]), trigger.imageChange, "from", {"kinds": ["ImageStreamTag"]}) if {
	some [path, trigger] in visit.nodes["openshift-build.BuildTriggerPolicy"]
	trigger.type in {"ImageChange", "imageChange"}
}

_uses contains _use(array.concat(path, ["imageChangeParams"]), params, "from", departures) if {
	some [path, trigger] in _image_triggers
	params := object.union({"from": {}}, trigger.imageChangeParams)
	departures := {"kinds": ["ImageStreamTag"], "usual": "ImageStreamTag"}
}

# A tag of the same stream needs no stream's name.
_uses contains _use(path, tag, "from", {"formats": {"ImageStreamTag": ""}}) if {
	some [path, tag] in visit.nodes["openshift-image.TagReference"]
}

_image_triggers contains [path, trigger] if {
	some [path, trigger] in visit.nodes["openshift-apps.DeploymentTriggerPolicy"]
	trigger.type == "ImageChange"
}
