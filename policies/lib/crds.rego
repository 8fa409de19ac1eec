# METADATA
# description: The outline of a CustomResourceDefinition as the target stores it, in one shape for v1beta1 and v1.
package lib.crdpolicy.crds

import data.lib.crdpolicy.host
import data.lib.crdpolicy.stored_crd
import data.lib.crdpolicy.visit

# METADATA
# description: Its spec. Undefined for any other object, and for one that is not served or does not decode.
spec := [value | some [_, value] in visit.nodes["apiextensions.CustomResourceDefinitionSpec"]][0]

# METADATA
# description: Whether it is written for v1beta1.
legacy if host.object.apiVersion == "apiextensions.k8s.io/v1beta1"

# METADATA
# description: The entries of spec.versions.
versions := [version | some entry in spec.versions; version := _or_empty(entry)]

_or_empty(null) := {}

_or_empty(entry) := entry if is_object(entry)

# METADATA
# description: Each schema, as {path, value}.
schemas := array.concat(
	[{"path": ["spec", "validation", "openAPIV3Schema"], "value": value} | value := spec.validation.openAPIV3Schema],
	[{"path": ["spec", "versions", i, "schema", "openAPIV3Schema"], "value": version.schema.openAPIV3Schema} | some i, version in versions],
)

# METADATA
# description: Whether the server removes undeclared fields from the resources.
prunes if {
	not legacy
	not spec.preserveUnknownFields
	not stored_crd.still_keeps_unknown
}

prunes if spec.preserveUnknownFields == false

# METADATA
# description: Whether all versions agree on a part, such as the schema. The server then treats it as declared once for all.
shared(part) if count({object.get(version, part, []) | some version in versions}) == 1

# METADATA
# description: The settings of its conversion webhook, as {path, value}. In v1beta1 they lie in the conversion itself.
webhook := {"path": ["spec", "conversion"], "value": spec.conversion, "client": "webhookClientConfig"} if {
	legacy
} else := {"path": ["spec", "conversion", "webhook"], "value": object.get(spec.conversion, "webhook", {}), "client": "clientConfig"}
