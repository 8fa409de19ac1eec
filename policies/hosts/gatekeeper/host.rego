# METADATA
# description: |
#   Gatekeeper's edition of lib.crdpolicy.host. A template has no data.json, so the exporter writes
#   the target and the list of rules into it as the package lib.crdpolicy.bundle.
package lib.crdpolicy.hosts.gatekeeper.host

import data.lib.crdpolicy.bundle
import data.lib.crdpolicy.hosts.gatekeeper.review

object := review.authored

operation := "existing" if {
	review.from_server
} else := "create"

# The object may have come in either way.
method := "unknown"

method_stated := false

keeps_copy := false

# OPA would infer the type of a literal, and refuse to compile a rule that asks for a fact.
facts := json.unmarshal("{}")

old := facts.old

target := bundle.target

rules contains rule if {
	some rule in bundle.rules
	not _left_to_another_template(rule)
}

_left_to_another_template(rule) if {
	not rule.everyKind
	object.kind in bundle.kinds_elsewhere
}
