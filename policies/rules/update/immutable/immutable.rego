# METADATA
# title: An update changes a field that cannot change
# description: |
#   The server compares the stored object with the result of the merge, both with their defaults, and quantities by value.
#   Where the object's tool is told to replace it, the change is a `replace` and no error.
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
#       -   selector: {matchLabels: {app: web, tier: front}}
#       +   selector: {matchLabels: {app: web}}
#           template:
#             metadata: {labels: {app: web, tier: front}}
#             spec:
#               containers:
#                 - name: web
#                   image: example.com/web:1
package lib.crdpolicy.rules.update.immutable

import data.lib.crdpolicy.host
import data.lib.crdpolicy.updates

findings contains finding if some finding in updates.graded(_found)

_found contains [update.method, finding] if {
	some update in updates.outcomes
	some row in _rows
	_holds(row, update.stored)
	changes := [change | some change in update.changes; _freezes(row, change)]
	why := sprintf("and %s cannot be changed%s", [_frozen(row), _condition(row)])
	finding := updates.refusal(changes[0], why, object.get(row, "advice", "recreate"))
}

_rows contains row if {
	some row in host.target.tables.immutable_fields
	row.kind == host.object.kind
	not host.object.apiVersion in object.get(row, "notIn", [])
}

_holds(row, stored) if {
	_is_set_if_once(row, stored)
	_is_in_force(object.get(row, "while", ""), stored)
}

_is_set_if_once(row, _) if not row.once

_is_set_if_once(row, stored) if _has(stored, row.path)

_is_in_force("", _) := true

_is_in_force(condition, stored) if _has(stored, condition)

_is_in_force(condition, stored) if {
	startswith(condition, "!")
	not _has(stored, trim_prefix(condition, "!"))
}

_has(stored, path) if object.get(stored, split(path, "."), false) != false

_freezes(row, change) if {
	updates.below(change.path, row.path)
	every exception in object.get(row, "except", []) {
		not updates.below(change.path, concat(".", [row.path, exception]))
	}
}

_frozen(row) := sprintf("most of a %s's %s", [row.kind, row.path]) if {
	row.except
} else := sprintf("a %s's %s", [row.kind, row.path])

_condition(row) := " once it is marked immutable" if {
	row.while == "immutable"
} else := " once it is set" if {
	row.once
} else := ""
