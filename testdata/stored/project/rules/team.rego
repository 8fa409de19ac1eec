# METADATA
# title: A Service names no port
# description: The team's dashboards find ports by their names.
# custom:
#   effect: hazard
#   triggers: [core.ServicePort]
package lib.crdpolicy.rules.team.port_name

import data.lib.crdpolicy.visit

findings contains {"path": path, "message": "the port has no name", "fix": "name it"} if {
	some [path, port] in visit.nodes["core.ServicePort"]
	not port.name
}
