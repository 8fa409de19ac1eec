# METADATA
# description: A violation for the hosts that show one line of text.
package lib.crdpolicy.hosts.message

# METADATA
# description: The rule, the path, the message and the fix.
line(violation) := concat(": ", [part |
	some part in [violation.rule, violation.path, _with_fix(violation)]
	part != ""
])

_with_fix(violation) := violation.message if {
	violation.fix == ""
} else := sprintf("%s. Fix: %s", [violation.message, violation.fix])

# METADATA
# description: The keys of the violation that `crdpolicy eval -o json` has too.
details(violation) := object.filter(violation, ["rule", "effect", "severity", "message", "fix", "since", "until", "path"])
