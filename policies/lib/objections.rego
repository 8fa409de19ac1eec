# METADATA
# description: Words what an admission plugin objects to, and grades it by what the server then does.
package lib.crdpolicy.objections

import data.lib.crdpolicy.host

of(plugin, fix) := {object.union(_grade(objection), {"path": objection.path, "message": _message(objection), "fix": fix}) |
	some objection in host.facts.admission
	objection.plugin == plugin
}

_grade(objection) := {"effect": "hazard", "severity": "warning"} if {
	count({"warns", "mutator", "apart"} & object.keys(objection)) > 0
} else := {"effect": "hazard", "severity": "error"} if {
	objection.of
} else := {}

_message(objection) := sprintf("%s: %s", [_outcome(objection), objection.detail])

_outcome(objection) := sprintf("%s warns of %s", [objection.source, _subject(objection)]) if {
	objection.warns
} else := sprintf("unless %s changes that, %s refuses %s", [objection.mutator, objection.source, _subject(objection)]) if {
	objection.mutator
} else := sprintf("where it is in force, %s refuses %s", [objection.source, _subject(objection)]) if {
	objection.apart
} else := sprintf("%s refuses %s", [objection.source, _subject(objection)])

_subject(objection) := sprintf("its %s", [objection.of]) if {
	objection.of
} else := "it"
