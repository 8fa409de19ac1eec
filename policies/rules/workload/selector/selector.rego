# METADATA
# title: The selector does not select the template's pods
# description: |
#   A workload finds its pods by their labels, so its selector must match those of its template, and cannot be empty. Old
#   API versions and ReplicationControllers take a missing selector from the template's labels.
# custom:
#   effect: rejected
#   triggers:
#   - apps.DeploymentSpec
#   - apps.ReplicaSetSpec
#   - apps.DaemonSetSpec
#   - apps.StatefulSetSpec
#   - core.ReplicationControllerSpec
#   - openshift-apps.DeploymentConfigSpec
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apps/v1
#         kind: Deployment
#         metadata: {name: web}
#         spec:
#           selector:
#             matchLabels: {app: web}
#           template:
#             metadata:
#       -       labels: {app: nginx}
#       +       labels: {app: web}
#             spec:
#               containers: [{name: web, image: nginx}]
package lib.crdpolicy.rules.workload.selector

import data.lib.crdpolicy.host
import data.lib.crdpolicy.labels
import data.lib.crdpolicy.visit
import data.lib.crdpolicy.words

findings contains _fault(_spec) if not _plainly_selects

_spec := spec if {
	some [_, spec] in visit.nodes["apps.DeploymentSpec"]
} else := spec if {
	some [_, spec] in visit.nodes["apps.DaemonSetSpec"]
} else := spec if {
	some [_, spec] in visit.nodes["apps.StatefulSetSpec"]
} else := spec if {
	some [_, spec] in visit.nodes["apps.ReplicaSetSpec"]
} else := object.union(object.remove(spec, ["selector"]), {"selector": {"matchLabels": spec.selector} | spec.selector != {}}) if {
	some spec in _with_flat_selector
}

_with_flat_selector contains spec if some [_, spec] in visit.nodes["core.ReplicationControllerSpec"]

_with_flat_selector contains spec if some [_, spec] in visit.nodes["openshift-apps.DeploymentConfigSpec"]

# The usual case, cleared without a loop.
_plainly_selects if {
	{"matchLabels": wanted} = _spec.selector
	wanted != {}
	object.subset(_spec.template.metadata.labels, wanted)
}

_fault(spec) := {
	"path": ["spec", "selector"],
	"message": "the selector is empty",
	"fix": "put the template's labels under matchLabels",
} if {
	every requirements in spec.selector {
		count(requirements) == 0
	}
} else := {
	"path": ["spec", "template", "metadata", "labels"],
	"message": sprintf("the template's labels do not match the selector, which asks for %s", [words.all_of(unmet)]),
	"fix": "change the labels; a selector cannot be changed once it is applied",
} if {
	unmet := labels.unmet(spec.selector, object.get(spec.template, ["metadata", "labels"], {}))
	unmet != set()
} else := {
	"path": ["spec", "template", "metadata", "labels"],
	"message": "there is no selector, and the template has no labels to make one from",
	"fix": "give the template a label",
} if {
	not spec.selector
	host.object.apiVersion in {"v1", "extensions/v1beta1", "apps/v1beta1", "apps.openshift.io/v1"}
	object.get(spec.template, ["metadata", "labels"], {}) == {}
}
