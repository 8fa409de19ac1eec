# METADATA
# title: Two items of a list have one key
# description: |
#   Server-side apply, as Helm 4 and Flux use it, refuses a list whose items it cannot tell apart. A plain create takes it,
#   but one item hides the other, and later patches fail or remove both.
# custom:
#   effect: rejected
#   needs: facts
#   triggers: [facts.repeats]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: apps/v1
#         kind: Deployment
#         metadata: {name: web}
#         spec:
#           selector: {matchLabels: {app: web}}
#           template:
#             metadata: {labels: {app: web, tier: front}}
#             spec:
#               containers:
#                 - name: web
#                   image: example.com/web:1
#                   env:
#                     - {name: MODE, value: fast}
#       -             - {name: MODE, value: slow}
#       +             - {name: LEVEL, value: slow}
package lib.crdpolicy.rules.client.repeated_key

import data.lib.crdpolicy.host

findings contains object.union(_grade, finding) if {
	some repeat in host.facts.repeats
	_matters(repeat)
	finding := {"path": repeat.path, "message": concat(", ", [_complaint(repeat), _outcome]), "fix": _fix(repeat)}
}

_matters(repeat) if "earlier" in object.keys(repeat)

_matters(_) if host.method == "server"

_complaint(repeat) := sprintf("this item has no %s", [repeat.lacks]) if {
	repeat.lacks
} else := sprintf("this item repeats item %d", [repeat.earlier]) if {
	repeat.keys == ""
} else := sprintf("this item has the same %s as item %d", [repeat.keys, repeat.earlier])

_fix(repeat) := sprintf("set its %s", [repeat.lacks]) if {
	repeat.lacks
} else := "remove it, or merge it with the earlier one"

_grade := {} if {
	host.method == "server"
} else := {"effect": "hazard"}

_outcome := "which server-side apply refuses" if {
	host.method == "server"
} else := "which a client-side create takes, but server-side apply and some later patches refuse"
