# METADATA
# description: The violations that the object's author answers for.
package lib.crdpolicy.hosts.gatekeeper.blame

import data.lib.crdpolicy.api
import data.lib.crdpolicy.defaults
import data.lib.crdpolicy.hosts.gatekeeper.review
import data.lib.crdpolicy.router

# METADATA
# description: The router's violations of the Constraint's severity, less those that the running server caused.
violations contains violation if {
	some violation in router.violations
	violation.severity == input.parameters.severity
	not _excused(violation)
}

_excused(violation) if {
	violation.ignored
	input.parameters.allowIgnore == true
}

_excused(violation) if {
	review.converted
	violation.steps != ["apiVersion"]
}

_excused(violation) if {
	review.version_unknown
	violation.steps == ["apiVersion"]
	api.record.replacement
}

_excused(violation) if defaults.by_server(violation.steps)
