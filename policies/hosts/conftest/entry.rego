# METADATA
# description: The entry points for conftest. A built bundle has them as the package main.
package lib.crdpolicy.hosts.conftest.entry

import data.crdpolicy
import data.lib.crdpolicy.hosts.message

# METADATA
# description: The errors.
# entrypoint: true
deny contains result if some result in _results.error

# Without the target no rule finds anything, and every manifest would pass.
deny contains {"msg": "crdpolicy has no target: give conftest the bundle's data.json with --data"} if not crdpolicy.target

# METADATA
# description: The warnings.
# entrypoint: true
warn contains result if some result in _results.warning

_results[violation.severity] contains object.union(message.details(violation), {"msg": text}) if {
	some violation in crdpolicy.violations
	not violation.ignored
	text := sprintf("%v %v: %s", [violation.object.kind, violation.object.name, message.line(violation)])
}
