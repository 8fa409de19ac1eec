# METADATA
# title: The object has no apiVersion or kind
# description: |
#   kubectl cannot tell where to send an object without both, as strings.
# custom:
#   effect: rejected
#   triggers: [api.unlisted]
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#       - Kind: ConfigMap
#       + kind: ConfigMap
#         metadata: {name: settings}
package lib.crdpolicy.rules.manifest.missing_type

import data.lib.crdpolicy.host
import data.lib.crdpolicy.spelling

findings contains object.union({"message": sprintf("%s is not set", [key])}, _where(key)) if {
	some key in ["apiVersion", "kind"]
	object.get(host.object, key, null) in {null, ""}
}

_where(key) := {"path": [written], "fix": sprintf("rename %s to %s", [written, key])} if {
	written := spelling.nearest(key, object.keys(host.object) - {key})
} else := {"path": [key], "fix": sprintf("set %s", [key])}
