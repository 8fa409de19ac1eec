# METADATA
# description: What the rules of an Ingress share.
package lib.crdpolicy.ingresses

import data.lib.crdpolicy.host

# METADATA
# description: Whether the server passes over the structure at a path, as the beta versions do all below a wildcard host.
unvalidated(path) if {
	endswith(host.object.apiVersion, "/v1beta1")
	path[1] == "rules"
	startswith(host.object.spec.rules[path[2]].host, "*")
}
