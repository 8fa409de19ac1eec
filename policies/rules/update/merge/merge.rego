# METADATA
# title: The new manifest does not merge with what is stored
# description: |
#   An update merges. What the server filled in stays unless the manifest replaces it, so a manifest that is valid alone can
#   give an object that is not: server-side, `Recreate` meets the old `rollingUpdate`. kubectl's patch also fails on
#   lists whose keys repeat or are missing.
# custom:
#   effect: rejected
#   needs: facts
#   operations: [update]
#   triggers: [facts.updates]
#   example:
#     target: k8s-1.34
#     before: |
#       apiVersion: apps/v1
#       kind: Deployment
#       metadata: {name: web}
#       spec:
#         selector: {matchLabels: {app: web}}
#         template:
#           metadata: {labels: {app: web, tier: front}}
#           spec:
#             containers:
#               - name: web
#                 image: example.com/web:1
#     diff: |2
#         apiVersion: apps/v1
#         kind: Deployment
#         metadata: {name: web}
#         spec:
#           selector: {matchLabels: {app: web}}
#       -   strategy: {type: Recreate}
#       +   strategy: {type: RollingUpdate}
#           template:
#             metadata: {labels: {app: web, tier: front}}
#             spec:
#               containers:
#                 - name: web
#                   image: example.com/web:1
package lib.crdpolicy.rules.update.merge

import data.lib.crdpolicy.updates

findings contains finding if some finding in updates.graded(_found)

_found contains [update.method, finding] if {
	some update in updates.outcomes
	some fault in update.faults
	finding := {
		"path": fault.path,
		"message": sprintf("the merge with the stored object leaves it invalid: %s", [fault.message]),
		"fix": _fixes[update.method],
	}
}

_found contains [update.method, finding] if {
	some update in updates.outcomes
	finding := {
		"path": [],
		"effect": "client",
		"message": sprintf("the patch from the old manifest to this one fails, since %s", [_failures[update.failure]]),
		"fix": "give each item of a list a key of its own; apply that once with kubectl replace",
	}
}

# The template of a Job that is not suspended cannot change at all, which update/immutable reports.
_found contains [update.method, finding] if {
	some update in updates.outcomes
	update.stored.kind == "Job"
	update.stored.spec.suspend
	not update.stored.spec.manualSelector
	update.result.spec.template
	not update.result.spec.template.metadata.labels
	finding := {
		"path": ["spec", "template"],
		"message": "the merge removes all of the template's labels, also those that the server added for the Job's selector",
		"fix": "keep metadata: {labels: {}} in the template, or delete the Job before it is applied",
	}
}

_fixes := {
	"client": "set the field that is left over to null, or state it",
	"server": "first apply a manifest that states the field which is left over, and remove it in a second step",
}

_failures := {
	"order": "a list has two items with one key",
	"key": "an item of a list lacks the key that it is merged by",
	"other": "a list cannot be merged",
}
