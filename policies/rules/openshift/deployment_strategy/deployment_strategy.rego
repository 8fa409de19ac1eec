# METADATA
# title: The DeploymentConfig's strategy cannot be carried out
# description: |
#   Each hook needs a failure policy and one action, in a named container unless the pod has only one. The time that a pod
#   must be ready for has to fit in the strategy's timeout, and that in its deadline.
# custom:
#   effect: rejected
#   triggers: [openshift-apps.DeploymentConfigSpec]
#   example:
#     target: openshift-4.22
#     diff: |2
#         apiVersion: apps.openshift.io/v1
#         kind: DeploymentConfig
#         metadata: {name: web}
#         spec:
#           template:
#             metadata:
#               labels: {app: web}
#             spec:
#               containers: [{name: web, image: nginx}]
#           strategy:
#             type: Recreate
#             recreateParams:
#               pre:
#       +         failurePolicy: Abort
#                 execNewPod: {command: [migrate]}
package lib.crdpolicy.rules.openshift.deployment_strategy

import data.lib.crdpolicy.host
import data.lib.crdpolicy.pods
import data.lib.crdpolicy.shape
import data.lib.crdpolicy.values
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains shape.fault(_path, ["strategy", "customParams"], "a Custom strategy needs customParams", "set them") if {
	_type == "Custom"
	not _strategy.customParams
}

findings contains shape.fault(path, [key], sprintf("%s must be at least 1", [key]), "raise it, or remove it") if {
	some [path, params] in _params
	some key in ["intervalSeconds", "timeoutSeconds", "updatePeriodSeconds"]
	params[key] < 1
}

findings contains shape.fault(path, [key], message, sprintf("it must %s", [format.must])) if {
	some [path, params] in _params
	some key, name in {"maxSurge": "percent", "maxUnavailable": "percent-of-all"}
	format := host.target.formats[name]
	_is_no_amount(params[key], format)
	message := sprintf("%s %s is not valid", [key, words.quote(params[key])])
}

findings contains shape.fault(path, ["maxUnavailable"], "maxSurge and maxUnavailable cannot both be 0", "raise one of them") if {
	some [path, params] in _params
	regex.match(`^0+%? 0+%?$`, sprintf("%v %v", [params.maxSurge, params.maxUnavailable]))
}

findings contains shape.fault(_path, ["minReadySeconds"], message, "lower it, or raise timeoutSeconds") if {
	_timeout > 0
	_spec.minReadySeconds >= _timeout
	message := sprintf("minReadySeconds must be less than the strategy's timeout of %d seconds", [_timeout])
}

findings contains shape.fault(_path, ["strategy", "activeDeadlineSeconds"], message, "raise it, or lower timeoutSeconds") if {
	_type != "Custom"
	deadline := object.get(_strategy, "activeDeadlineSeconds", 21600)
	deadline <= _timeout
	message := sprintf("the deadline of %d seconds must be more than the strategy's timeout of %d", [deadline, _timeout])
}

findings contains shape.fault(path, ["failurePolicy"], "a hook needs a failurePolicy", "set it to Abort, Retry or Ignore") if {
	some [path, hook] in _hooks
	not shape.given(hook, "failurePolicy")
}

findings contains shape.exactly_one(path, hook, "a hook", ["execNewPod", "tagImages"]) if some [path, hook] in _hooks

findings contains shape.fault(path, ["execNewPod", "command"], "command is required", "set it") if {
	some [path, hook] in _hooks
	hook.execNewPod
	not shape.given(hook.execNewPod, "command")
}

findings contains shape.fault(path, ["execNewPod", "env", index, "name"], message, sprintf("it must %s", [format.must])) if {
	some [path, hook] in _hooks
	some index, variable in hook.execNewPod.env
	format := host.target.formats["c-identifier"]
	name := object.get(variable, "name", "")
	not values.has_format(name, format)
	message := sprintf("name %s is not valid in a hook", [words.quote(name)])
}

findings contains shape.fault(path, ["containerName"], "containerName is required, as the pod has several containers", "set it") if {
	count(_spec.template.spec.containers) > 1
	some [path, action] in _actions
	not shape.given(action, "containerName")
}

findings contains shape.fault(path, ["tagImages", index, "containerName"], message, "name one of the template's containers") if {
	some [path, hook] in _hooks
	some index, tag in hook.tagImages
	shape.given(tag, "containerName")
	not tag.containerName in pods.container_names(_spec.template.spec)
	message := sprintf("there is no container %s", [words.quote(tag.containerName)])
}

findings contains shape.fault(path, ["tagImages", index, "to"], "to must name an ImageStreamTag", "set its kind and name") if {
	some [path, hook] in _hooks
	some index, tag in hook.tagImages
	not _names_a_tag(tag)
}

_names_a_tag(tag) if {
	tag.to.kind == "ImageStreamTag"
	shape.given(tag.to, "name")
}

_is_no_amount(value, format) if {
	is_string(value)
	not values.has_format(value, format)
}

_is_no_amount(value, _) if {
	is_number(value)
	value < 0
}

_path := path if some [path, _] in visit.nodes["openshift-apps.DeploymentConfigSpec"]

_spec := spec if some [_, spec] in visit.nodes["openshift-apps.DeploymentConfigSpec"]

_strategy := object.get(_spec, "strategy", {})

_type := shape.value_or(_strategy, "type", "Rolling")

_timeout := object.get(_strategy.rollingParams, "timeoutSeconds", 600) if {
	_strategy.rollingParams
} else := 600 if {
	_type == "Rolling"
} else := object.get(_strategy, ["recreateParams", "timeoutSeconds"], 600)

# The parameters of another type of strategy are not looked at.
_params contains [array.concat(_path, ["strategy", key]), params] if {
	some key, type in {"recreateParams": "Recreate", "rollingParams": "Rolling"}
	_type in {type, "Custom"}
	params := _strategy[key]
}

_hooks contains [array.concat(path, [key]), hook] if {
	some [path, params] in _params
	some key in ["pre", "mid", "post"]
	hook := params[key]
}

_actions contains [array.concat(path, ["execNewPod"]), hook.execNewPod] if some [path, hook] in _hooks

_actions contains [array.concat(path, ["tagImages", index]), tag] if {
	some [path, hook] in _hooks
	some index, tag in hook.tagImages
}
