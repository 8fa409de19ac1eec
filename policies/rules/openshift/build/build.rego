# METADATA
# title: The BuildConfig's strategy, source and triggers do not fit together
# description: |
#   A build has one strategy, and the source that this strategy needs. A webhook trigger needs a secret, and no two triggers
#   may watch the same image.
# custom:
#   effect: rejected
#   triggers: [openshift-build.BuildConfigSpec]
#   example:
#     target: openshift-4.22
#     diff: |2
#         apiVersion: build.openshift.io/v1
#         kind: BuildConfig
#         metadata: {name: shop}
#         spec:
#       +   source: {git: {uri: "https://example.com/shop.git"}}
#           strategy: {type: Docker}
package lib.crdpolicy.rules.openshift.build

import data.lib.crdpolicy.shape
import data.lib.crdpolicy.visit

findings contains shape.exactly_one(array.concat(_path, ["strategy"]), _strategy, "the strategy", _strategies)

findings contains shape.fault(_path, ["source"], "a Docker build needs a source", "set git, binary, dockerfile or images") if {
	_strategy.dockerStrategy
	object.filter(_source, ["binary", "dockerfile", "git", "images"]) == {}
}

findings contains shape.fault(_path, ["source", "git"], "the source cannot have git and binary together", "keep one of them") if {
	_source.git
	_source.binary
	not _strategy.customStrategy
}

findings contains shape.fault(_path, ["source"], "a pipeline with no jenkinsfile needs a git source", "set one of them") if {
	pipeline := _strategy.jenkinsPipelineStrategy
	not shape.given(pipeline, "jenkinsfile")
	not _source.git
}

findings contains shape.fault(_path, array.concat(steps, [second]), message, "keep one of them") if {
	some [steps, first, second] in [
		[["strategy", "jenkinsPipelineStrategy"], "jenkinsfile", "jenkinsfilePath"],
		[["postCommit"], "command", "script"],
	]
	holder := object.get(_spec, steps, {})
	shape.given(holder, first)
	shape.given(holder, second)
	message := sprintf("%s and %s cannot be set together", [first, second])
}

findings contains shape.fault(_path, ["source", key, index, "destinationDir"], message, "remove the leading '/'") if {
	_strategy.dockerStrategy
	some key in ["configMaps", "secrets"]
	some index, item in _source[key]
	startswith(item.destinationDir, "/")
	message := "destinationDir must be relative in a Docker build"
}

findings contains shape.fault(_path, ["source", "images", index], "an image source needs paths or as", "set one of them") if {
	some index, image in _source.images
	not shape.given(image, "paths")
	not shape.given(image, "as")
}

findings contains shape.fault(_path, ["triggers", index, key], message, "set secretReference") if {
	some index, trigger in _spec.triggers
	key := _webhooks[trigger.type]
	object.get(trigger, [key, "secret"], "") == ""
	object.get(trigger, [key, "secretReference", "name"], "") == ""
	message := sprintf("a %s trigger needs a secret under %s", [trigger.type, key])
}

findings contains shape.fault(_path, ["triggers", index, key, "allowEnv"], "only a Generic trigger takes allowEnv", "remove it") if {
	some index, trigger in _spec.triggers
	key := _webhooks[trigger.type]
	key != "generic"
	trigger[key].allowEnv
}

findings contains shape.fault(_path, ["triggers", index], "an earlier trigger watches the same image", "remove one of them") if {
	some index in shape.repeats({i: _watched(trigger) | some i, trigger in _spec.triggers; trigger.type in {"ImageChange", "imageChange"}})
}

findings contains shape.fault(path, [key], message, "set it, and no other source") if {
	some [path, source] in visit.nodes["openshift-build.BuildVolumeSource"]
	key := {"CSI": "csi", "ConfigMap": "configMap", "Secret": "secret"}[source.type]
	object.keys(source) != {key, "type"}
	message := sprintf("a volume of the type %s needs %s alone", [source.type, key])
}

_path := path if some [path, _] in visit.nodes["openshift-build.BuildConfigSpec"]

_spec := spec if some [_, spec] in visit.nodes["openshift-build.BuildConfigSpec"]

_strategies := ["customStrategy", "dockerStrategy", "jenkinsPipelineStrategy", "sourceStrategy"]

# Two types bring their structure with them.
_strategy := object.union({"dockerStrategy": {} | _spec.strategy.type == "Docker"}, _spec.strategy)

_source := object.union({"binary": {} | _spec.source.type == "Binary"}, object.get(_spec, "source", {}))

_webhooks := {
	"Bitbucket": "bitbucket", "Generic": "generic", "GitHub": "github", "GitLab": "gitlab",
	"generic": "generic", "github": "github",
}

_watched(trigger) := [object.get(from, "namespace", ""), from.name] if {
	from := trigger.imageChange.from
} else := [object.get(from, "namespace", ""), from.name] if {
	count(object.filter(_strategy, _strategies)) == 1
	some key in _strategies
	from := _strategy[key].from
	from.kind == "ImageStreamTag"
}
