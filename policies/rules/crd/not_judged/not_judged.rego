# METADATA
# title: The CRD's rules and defaults could not be checked
# description: |
#   Kubernetes' libraries failed on this input. A server runs the same code, so it may fail there too. The other objects
#   are still checked.
# custom:
#   effect: hazard
#   severity: error
#   needs: facts
#   triggers: [facts.crd_failure]
package lib.crdpolicy.rules.crd.not_judged

import data.lib.crdpolicy.host

findings contains finding if {
	finding := {
		"path": [],
		"message": sprintf("checking the CRD's rules and defaults failed: %s", [host.facts.crd_failure]),
		"fix": "mend any other finding in the CRD first; if this one stays, report it as a bug",
	}
}
