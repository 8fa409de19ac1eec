# METADATA
# title: An update changes a field in a way that the server does not allow
# description: |
#   Some fields may change only in one direction, or only together with another: a claim may grow, a Pod may gain tolerations,
#   and a Service keeps its address. A claim is taken to be bound.
# custom:
#   effect: rejected
#   needs: facts
#   operations: [update]
#   triggers: [facts.updates]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: v1
#       kind: PersistentVolumeClaim
#       metadata: {name: files}
#       spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
#     diff: |2
#         apiVersion: v1
#         kind: PersistentVolumeClaim
#         metadata: {name: files}
#       - spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
#       + spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}
package lib.crdpolicy.rules.update.one_way

import data.lib.crdpolicy.host
import data.lib.crdpolicy.updates

findings contains finding if some finding in updates.graded(_found)

_found contains [update.method, updates.refusal(change, why, _advice)] if {
	host.object.kind in {"Pod", "Service", "Job", "PersistentVolumeClaim", "PersistentVolume", "ResourceQuota"}
	some update in updates.outcomes
	some change in update.changes
	why := _why(host.object.kind, change, update.stored, update.result)
}

_advice := "migrate" if {
	startswith(host.object.kind, "PersistentVolume")
} else := "recreate"

_why("PersistentVolumeClaim", change, stored, result) := "and a claim cannot shrink" if {
	change.path == ["spec", "resources", "requests", "storage"]
	change.shrinks
} else := "and a claim's class cannot be changed" if {
	change.path in {["spec", "storageClassName"], ["metadata", "annotations", _class_annotation]}
	not _takes_class(change, stored, result)
}

_why("PersistentVolume", change, _, result) := "and it cannot be unset" if {
	change.path == ["spec", "volumeAttributesClassName"]
	not result.spec.volumeAttributesClassName
}

_why("ResourceQuota", change, stored, result) := "and a quota's scopes cannot be changed" if {
	updates.below(change.path, "spec.scopes")
	{scope | some scope in stored.spec.scopes} != {scope | some scope in result.spec.scopes}
}

_why("Job", change, _, result) := "and only an Indexed Job's can, to the same value as its parallelism" if {
	change.path == ["spec", "completions"]
	host.target.gates.ElasticIndexedJob
	[result.spec.completionMode, object.get(result.spec, "completions", null)] != ["Indexed", result.spec.parallelism]
}

_why("Service", change, stored, result) := "and a Service's address cannot be changed once it has one" if {
	change.path in {["spec", "clusterIP"], ["spec", "clusterIPs", 0]}
	not "ExternalName" in {stored.spec.type, result.spec.type}
} else := "and its first IP family cannot be changed" if {
	change.path == ["spec", "ipFamilies", 0]
	not stored.spec.clusterIP == "None"
	not "ExternalName" in {stored.spec.type, result.spec.type}
} else := "and it cannot be changed while the Service is a load balancer" if {
	_is_fixed_for_balancers(change)
	{stored.spec.type, result.spec.type} == {"LoadBalancer"}
}

_why("Pod", change, stored, result) := "and a Pod's deadline can only be shortened" if {
	change.path == ["spec", "activeDeadlineSeconds"]
	object.get(change, "new", change.old + 1) > change.old
} else := "and a Pod can only gain tolerations" if {
	updates.below(change.path, "spec.tolerations")
	count(_tolerations(stored) - _tolerations(result)) > 0
} else := "and a Pod can only lose scheduling gates" if {
	updates.below(change.path, "spec.schedulingGates")
	count(_gates(result) - _gates(stored)) > 0
} else := "and a gated Pod's choice of nodes can only be narrowed" if {
	stored.spec.schedulingGates
	_widens(change, stored, result)
} else := "and this annotation of a Pod cannot be changed" if {
	updates.below(change.path, "metadata.annotations.*")
	regex.match(`^(container\.apparmor\.security\.beta\.kubernetes\.io/|kubernetes\.io/config\.mirror$)`, change.path[2])
}

_class_annotation := "volume.beta.kubernetes.io/storage-class"

# A class may move from the annotation to the field, and a claim that had none may get one.
_takes_class(_, stored, result) if {
	not stored.spec.storageClassName
	class := stored.metadata.annotations[_class_annotation]
	result.spec.storageClassName == class
	object.get(result.metadata, ["annotations", _class_annotation], class) == class
}

_takes_class(change, stored, _) if {
	host.target.behaviours.claim_takes_late_class
	change.path[0] == "spec"
	not stored.spec.storageClassName
	not stored.metadata.annotations[_class_annotation]
}

_is_fixed_for_balancers(change) if change.path == ["spec", "loadBalancerClass"]

_is_fixed_for_balancers(change) if {
	change.path == ["spec", "healthCheckNodePort"]
	change.old
	change.new
}

_tolerations(pod) := {object.remove(toleration, ["tolerationSeconds"]) | some toleration in pod.spec.tolerations}

_gates(pod) := {gate.name | some gate in pod.spec.schedulingGates}

_widens(change, _, _) if {
	updates.below(change.path, "spec.nodeSelector")
	change.old
}

_widens(change, stored, result) if {
	updates.below(change.path, "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution")
	count(_terms(stored)) > 0
	not _only_narrows(_terms(stored), _terms(result))
}

_terms(pod) := object.get(
	pod.spec,
	["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"], [],
)

_only_narrows(before, after) if {
	count(before) == count(after)
	every i, term in before {
		every key, requirements in term {
			array.slice(after[i][key], 0, count(requirements)) == requirements
		}
	}
}
