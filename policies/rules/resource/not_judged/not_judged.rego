# METADATA
# title: The resource could not be checked against its CRD
# description: |
#   Kubernetes' libraries failed on this input. A server runs the same code, so it may fail there too. The other objects
#   are still checked.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   triggers: [facts.resource_failure]
package lib.crdpolicy.rules.resource.not_judged

import data.lib.crdpolicy.host

findings contains finding if {
	failure := host.facts.resource_failure
	finding := {
		"path": [],
		"message": sprintf("checking the resource against its CRD failed: %s", [failure]),
		"fix": "mend any other finding in the CRD first; if this one stays, report it as a bug",
	}
}
