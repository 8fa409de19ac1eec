# METADATA
# description: How the evaluator asks lib.crdpolicy.defaults about the findings in a live object.
package lib.crdpolicy.hosts.evaluator.defaults

import data.lib.crdpolicy.defaults

# METADATA
# entrypoint: true
by_server contains steps if {
	some steps in input.paths
	defaults.by_server(steps)
}
