# METADATA
# title: A required field is missing
# description: |
#   The server refuses the object without this field. An empty string, list or map counts as missing.
#   This follows the server's validation, which differs from the `required` lists of its OpenAPI document.
# custom:
#   effect: rejected
#   triggers: [fault.required]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: storage.k8s.io/v1
#         kind: StorageClass
#         metadata: {name: fast}
#       + provisioner: disk.example.com
package lib.crdpolicy.rules.field.required

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.visit

findings contains finding if {
	some fault in visit.faults.required
	not _given_in_another_case(fault)
	not _set_by_trigger(fault.path)
	finding := {
		"path": fault.path,
		"message": sprintf("%s is required", [fault.field]),
		"fix": sprintf("set %s", [paths.text(fault.path)]),
	}
}

_given_in_another_case(fault) if {
	host.target.behaviours.keys_ignore_case
	some other in visit.faults.unknown
	paths.parent(other.path) == paths.parent(fault.path)
	lower(other.field) == lower(fault.field)
}

# A DeploymentConfig's trigger fills in the images of the containers that it names.
_set_by_trigger(["spec", "template", "spec", "containers", index, "image"]) if {
	some trigger in host.object.spec.triggers
	trigger.type == "ImageChange"
	host.object.spec.template.spec.containers[index].name in trigger.imageChangeParams.containerNames
}
