# METADATA
# title: A subresource comes or goes
# description: |
#   With the status subresource, `status` can be written only through it, and is dropped from any other write. Without
#   it, writes to `/status` get 404, as those of autoscalers to `/scale` do. The scale subresource also refuses a
#   negative count of replicas.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   operations: [update]
#   triggers: [kind.CustomResourceDefinition]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apiextensions.k8s.io/v1
#       kind: CustomResourceDefinition
#       metadata: {name: pools.example.com}
#       spec:
#         group: example.com
#         scope: Namespaced
#         names: {plural: pools, kind: Pool}
#         versions:
#           - name: v1
#             served: true
#             storage: true
#             subresources: {status: {}}
#             schema:
#               openAPIV3Schema:
#                 type: object
#                 properties:
#                   status: {type: object}
#     diff: |2
#         apiVersion: apiextensions.k8s.io/v1
#         kind: CustomResourceDefinition
#         metadata: {name: pools.example.com}
#         spec:
#           group: example.com
#           scope: Namespaced
#           names: {plural: pools, kind: Pool}
#           versions:
#             - name: v1
#               served: true
#               storage: true
#       +       subresources: {status: {}}
#               schema:
#                 openAPIV3Schema:
#                   type: object
#                   properties:
#                     status: {type: object}
package lib.crdpolicy.rules.change.subresource

import data.lib.crdpolicy.changes
import data.lib.crdpolicy.editions
import data.lib.crdpolicy.host
import data.lib.crdpolicy.narrowing

findings contains finding if {
	some [old, new] in _lasting
	some name in ["status", "scale"]
	is_object(old.subresources.value[name])
	not _has(new, name)
	finding := {
		"path": array.concat(new.subresources.path, [name]),
		"message": sprintf("%s loses its %s subresource, so clients that use /%s fail", [new.name, name, name]),
		"fix": "keep the subresource",
	}
}

findings contains finding if {
	some [old, new] in _lasting
	_has(new, "status")
	not _has(old, "status")
	_could_hold_status(old)
	finding := {
		"path": array.concat(new.subresources.path, ["status"]),
		"effect": "dropped",
		"message": sprintf("%s gains the status subresource, so a status that is written with the object is dropped", [new.name]),
		"fix": "make an exception once every writer of the status uses /status",
	}
}

findings contains finding if {
	some [old, new] in _lasting
	replicas := new.subresources.value.scale.specReplicasPath
	replicas != object.get(old.subresources.value, ["scale", "specReplicasPath"], "")

	steps := [step | some name in split(trim_prefix(replicas, "."), "."); some step in ["properties", name]]
	node := object.get(old.schema.value, steps, null)
	is_object(node)
	narrowing.keywords(node, {"type": "integer", "minimum": 0}) != set()
	finding := {
		"path": array.concat(new.subresources.path, ["scale", "specReplicasPath"]),
		"message": sprintf("%s now scales by %s, so any value there but an integer from 0 up is refused", [new.name, replicas]),
		"fix": "check the existing objects with --objects, and make an exception if they pass",
	}
}

_lasting := editions.lasting if host.target.gates.CustomResourceSubresources

_has(version, name) if is_object(version.subresources.value[name])

_could_hold_status(_) if editions.old.keeps_unknown

_could_hold_status(version) if changes.child(version.schema.value, "status")
