# METADATA
# description: The object's API, as the target knows it.
package lib.crdpolicy.api

import data.lib.crdpolicy.host

# METADATA
# description: The target's record of the object's apiVersion and kind. Undefined if no release has them.
record := host.target.apis[host.object.apiVersion][host.object.kind]

# METADATA
# description: The API in words, such as "apps/v1 Deployment".
title := concat(" ", [host.object.apiVersion, host.object.kind])

# METADATA
# description: What to do about an API that is gone, going or not there yet.
remedy := {"fix": sprintf("move the object to %s", [record.replacement]), "mend": "move-api"} if {
	record.replacement
} else := {"fix": record.advice} if {
	record.advice
} else := {"fix": sprintf("remove the object; no other version of %s is served here", [host.object.kind])}

# METADATA
# description: The group of an apiVersion; that of "v1" is "".
group(api_version) := split(api_version, "/")[0] if {
	contains(api_version, "/")
} else := ""

# METADATA
# description: The end of a message that names the replacement, if there is one.
default successor := ""

successor := sprintf("; use %s", [record.replacement])

# METADATA
# description: |
#   Whether a resource of one name is the same under both apiVersions.
#   The kinds of the extensions group moved to other built-in groups, and kept their storage.
same_store(a, b) if group(a) == group(b)

same_store(a, b) if {
	some [old, new] in [[a, b], [b, a]]
	group(old) == "extensions"
	group(new) in {"apps", "networking.k8s.io", "policy"}
}
