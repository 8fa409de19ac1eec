# METADATA
# description: Runs the host's rules, and completes their findings from the rules' METADATA.
package lib.crdpolicy.router

import data.lib.crdpolicy.host
import data.lib.crdpolicy.paths
import data.lib.crdpolicy.rules

# METADATA
# entrypoint: true
violations contains violation if {
	some rule in host.rules
	some found in rules[rule.category][rule.name].findings

	finding := _as_object(found)
	steps := object.get(finding, "path", [])
	effect := object.get(finding, "effect", rule.effect)
	violation := object.union(finding, {
		"rule": rule.id,
		"effect": effect,
		"severity": object.get(finding, "severity", _severity(rule, effect)),
		"fix": object.get(finding, "fix", ""),
		"path": paths.text(steps),
		"steps": steps,
		"ignored": rule.id in _ignored,
	})
}

# A finding of the wrong shape must reach the host, which can say so, and not vanish here.
_as_object(found) := found if {
	is_object(found)
} else := {}

_severity(rule, effect) := rule.severity if {
	effect == rule.effect
} else := "warning" if {
	effect in {"hazard", "deprecated"}
} else := "error"

# The object's author asks for these rules to be ignored. Whether to grant that is up to the host.
_ignored := {trim_space(id) | some id in split(host.object.metadata.annotations["crdpolicy.io/ignore"], ",")}
