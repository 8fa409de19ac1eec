# METADATA
# description: The entry point of every ConstraintTemplate.
package lib.crdpolicy.hosts.gatekeeper.template

import data.lib.crdpolicy.hosts.gatekeeper.blame
import data.lib.crdpolicy.hosts.gatekeeper.review
import data.lib.crdpolicy.hosts.message

# METADATA
# entrypoint: true
violation contains {"msg": message.line(found), "details": message.details(found)} if {
	not review.exempt
	some found in blame.violations
	not _inherited(found)
}

# An update is not denied for a fault that was already there. Warnings are repeated.
_inherited(found) if {
	found.severity == "error"
	[found.rule, found.steps] in _places_before
}

# The fault may have moved in a list, or the list may have a second one like it.
_inherited(found) if {
	found.severity == "error"
	count(_by_likeness_before[_likeness(found)]) >= count(_by_likeness[_likeness(found)])
}

_before := violations if {
	input.review.operation == "UPDATE"
	old := input.review.oldObject

	# regal ignore:with-outside-test-context
	violations := blame.violations with input.review.object as old
}

_places_before contains [found.rule, found.steps] if some found in _before

_by_likeness[_likeness(found)] contains found if some found in blame.violations

_by_likeness_before[_likeness(found)] contains found if some found in _before

_likeness(found) := regex.replace(message.line(found), `\[\d+\]`, "[]")
